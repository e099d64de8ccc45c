-- The rules. Each tick adds a unit's Speed to its gauge, and a full gauge is a turn. A round is ten ticks.

---@class gauge: Behavior
local rules = extend("default_rules")

local FULL = 100
local TICKS_IN_A_ROUND = 10
--- What the loss of all its health would add to a unit's limit gauge.
local LIMIT_FOR_A_LIFE = 200

---@param ctx Context
---@return Unit[]
local function everyone(ctx)
  local units = ctx:standing("attacker")
  for _, unit in ipairs(ctx:standing("defender")) do
    table.insert(units, unit)
  end
  return units
end

--- The unit whose gauge is fullest, if any is full. Of equals, the one that is listed first.
---@param units Unit[]
---@param gauges table<Unit, number>
---@return Unit?
local function readiest(units, gauges)
  local best, most = nil, FULL - 1
  for _, unit in ipairs(units) do
    if (gauges[unit] or 0) > most then
      best, most = unit, gauges[unit]
    end
  end
  return best
end

function rules:on_battle_start()
  self.state = { gauges = {}, ticks = 0, next_wave = {} }
end

---@param ctx Context
function rules:on_round_start(ctx)
  self.state.ticks = 0
  local goal = self.value and self.value.SurviveRounds
  ctx:show("Rounds to hold", goal and goal - ctx.round + 1)
end

---@param ctx Context
---@return Unit?
function rules:next_turn(ctx)
  local state, units = self.state, everyone(ctx)
  local gauges = state.gauges
  while not readiest(units, gauges) and state.ticks < TICKS_IN_A_ROUND do
    state.ticks = state.ticks + 1
    for _, unit in ipairs(units) do
      gauges[unit] = (gauges[unit] or 0) + unit:stat("Speed")
    end
  end
  local next_up = readiest(units, gauges)
  if next_up then
    gauges[next_up] = gauges[next_up] - FULL
  end
  for _, unit in ipairs(units) do
    unit:show("Gauge", gauges[unit] or 0)
  end
  return next_up
end

---@param ctx Context
function rules:on_round_end(ctx)
  if self.value and ctx.round == self.value.SurviveRounds then
    ctx:finish("WIN")
  end
end

---@param hit Hit
function rules:on_damaged(_, hit)
  local unit = self.owner
  if unit.alive then
    unit:restore("Limit", math.ceil(LIMIT_FOR_A_LIFE * hit.lost / unit.max_health))
  end
end

---@param ctx Context
function rules:on_death(ctx)
  local fallen = self.owner.definition
  self.state.gauges[self.owner] = nil
  self.owner:show("Gauge", nil)
  for _, id in ipairs(fallen.NextWave) do
    table.insert(self.state.next_wave, id)
  end
  if fallen.Drops then
    ctx.story.drop = fallen.Drops
    ctx:log("%s drops a %s", self.owner, ctx:lookup("item", fallen.Drops).Name)
  end
end

--- Clearing the field wins only if no wave is waiting.
---@param ctx Context
---@return Result?
function rules:decide_winner(ctx)
  local result, wave = rules.super.decide_winner(self, ctx), self.state.next_wave
  if result ~= "WIN" or #wave == 0 then
    return result
  end
  ctx:log("Another wave comes")
  self.state.next_wave = {}
  for _, id in ipairs(wave) do
    ctx:summon(id, { side = "defender" })
  end
end

return rules
