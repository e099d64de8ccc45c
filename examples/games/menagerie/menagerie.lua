-- The rules. Each side has one monster on the field. Both choose at once; switches come first, and then moves by
-- haste and speed. `rules.json` declares the hooks that are called here.

local monster = require("monster")
local strike = require("strike")
local trainer = require("trainer")

---@class menagerie: Behavior
local rules = extend("default_rules")

local SIDES = { "attacker", "defender" }
local UPKEEP = { "on_recover", "on_fester", "on_smoulder" }

---@class Order
---@field unit Unit
---@field move string
---@field is_last boolean?

--- The monsters on the field.
---@param ctx Context
---@return Unit[]
local function fielded(ctx)
  local units = ctx:standing("attacker")
  units[#units + 1] = ctx:standing("defender")[1]
  return units
end

---@param ctx Context
---@param a Unit
---@param b Unit
---@return boolean
local function outruns(ctx, a, b)
  local lead = a:call("modify_speed", monster.stat(a, "Speed")) - b:call("modify_speed", monster.stat(b, "Speed"))
  return lead > 0 or lead == 0 and ctx:chance(0.5)
end

--- Sorts at most two monsters.
---@param ctx Context
---@param units Unit[]
---@return Unit[]
local function fastest_first(ctx, units)
  if units[2] and outruns(ctx, units[2], units[1]) then
    return { units[2], units[1] }
  end
  return units
end

--- Whether a monster has fallen as the last of its side, after which nothing more may happen.
---@param ctx Context
---@param unit Unit
---@return boolean
local function has_lost(ctx, unit)
  return not unit.alive and #ctx:bench(unit.side) == 0
end

---@param ctx Context
---@param units Unit[]
local function arrive(ctx, units)
  for _, unit in ipairs(fastest_first(ctx, units)) do
    unit:call("on_switch_in")
    if has_lost(ctx, unit) then
      return
    end
  end
  ctx:call("on_breather")
end

---@param ctx Context
---@param newcomer Unit
local function take_the_field(ctx, newcomer)
  local leaving = ctx:standing(newcomer.side)[1]
  if leaving then
    leaving:call("on_switch_out")
    monster.clear_stages(leaving)
    leaving:bench()
  end
  newcomer:bring_in()
end

---@param ctx Context
---@param newcomer Unit
function rules:switch_to(ctx, newcomer)
  take_the_field(ctx, newcomer)
  arrive(ctx, { newcomer })
end

--- Has the monsters that these answers name take the field together.
---@param ctx Context
---@param answers Answer[]
function rules:send_in(ctx, answers)
  local newcomers = {}
  for number, answer in ipairs(answers) do
    take_the_field(ctx, answer.target)
    newcomers[number] = answer.target
  end
  arrive(ctx, newcomers)
end

---@param ctx Context
function rules:on_battle_start(ctx)
  for _, side in ipairs(SIDES) do
    local team = ctx:standing(side)
    for slot = 2, #team do
      team[slot]:bench()
    end
  end
  arrive(ctx, fielded(ctx))
end

--- The moves that a monster may pick from. With none that it can use, it flails.
---@param unit Unit
---@return string[]
local function moves_of(unit)
  local only = unit:call("only_move")
  local moves = only and { only } or unit.abilities
  for _, move in ipairs(moves) do
    if unit:can_use(move) then
      return moves
    end
  end
  return { "flail" }
end

--- A monster's moves, and the monsters that could take its place.
---@param ctx Context
---@param side Side
---@return Question
local function orders_for(ctx, side)
  local unit = ctx:standing(side)[1]
  ---@type (string|Unit|Offer)[]
  local options = moves_of(unit)
  for _, reserve in ipairs(ctx:bench(side)) do
    options[#options + 1] = reserve
  end
  return { unit = unit, prompt = "A move, or a switch?", options = options }
end

---@param ctx Context
function rules:play_round(ctx)
  ctx:ask({ orders_for(ctx, "attacker"), orders_for(ctx, "defender") }, "take_orders")
end

---@param ctx Context
---@param answers Answer[]
function rules:take_orders(ctx, answers)
  local first, second = answers[1], answers[2]
  if first.ability and second.ability then
    local haste = ctx:lookup("ability", second.ability).Haste - ctx:lookup("ability", first.ability).Haste
    if haste > 0 or haste == 0 and outruns(ctx, second.unit, first.unit) then
      first, second = second, first
    end
  elseif first.ability or not second.ability and outruns(ctx, second.unit, first.unit) then
    first, second = second, first
  end
  if first.ability then
    self:make_move(ctx, { unit = first.unit, move = first.ability })
  else
    self:switch_to(ctx, first.target)
  end
  if second.ability then
    ctx:queue("make_move", { unit = second.unit, move = second.ability, is_last = true })
  else
    ctx:queue("switch_to", second.target)
  end
end

--- A move goes to whoever is on the other side by now. It takes a use even if that is nobody.
---@param ctx Context
---@param order Order
function rules:make_move(ctx, order)
  local unit = order.unit
  if not unit.alive or unit:call("stops_move") then
    return
  end
  unit:call("on_move", order.move)
  local move = ctx:lookup("ability", order.move)
  if move.FailsIfLast and order.is_last then
    unit:use(order.move, { targets = {} })
  elseif move.Targets == "self" then
    unit:use(order.move)
  else
    unit:use(order.move, { targets = ctx:standing(unit.side == "attacker" and "defender" or "attacker") })
  end
end

---@param ctx Context
---@param hit Hit
---@return AttackResult
function rules:roll_attack(ctx, hit)
  return strike.roll_to_hit(ctx, hit.target, ctx:lookup("ability", hit.ability))
end

---@param ctx Context
---@param hit Hit
---@return number?
function rules:roll_damage(ctx, hit)
  local move = ctx:lookup("ability", hit.ability)
  return move.Force and strike.damage(ctx, self.owner, hit.target, move, hit.crit)
end

---@param ctx Context
---@param hit Hit
function rules:on_hit(ctx, hit)
  local user, move = self.owner, ctx:lookup("ability", hit.ability or "flail")
  if move.Drain then
    user:heal(math.round(hit.lost * move.Drain), { label = move.Name })
  end
  if move.Contact then
    hit.target:call("on_contact", user)
  end
  if move.Recoil or move.Strain then
    monster.hurt(user, math.round(move.Recoil and hit.lost * move.Recoil or user.max_health * move.Strain), "recoil")
  end
  ctx:call("on_breather")
  user:call("after_strike")
  if move.Leaves and user.alive and #ctx:bench(user.side) > 0 then
    ctx:ask({ { unit = user, prompt = "Who takes its place?", options = ctx:bench(user.side) } }, "send_in")
  elseif not has_lost(ctx, hit.target) then
    user:call("on_breather")
  end
end

---@param ctx Context
---@param buff string
---@return boolean
function rules:allow_buff(ctx, buff)
  return not monster.is_of(self.owner, ctx:lookup("buff", buff).Spares)
end

---@param ctx Context
function rules:on_round_end(ctx)
  local units = fastest_first(ctx, fielded(ctx))
  for _, hook in ipairs(UPKEEP) do
    for _, unit in ipairs(units) do
      unit:call(hook)
      if has_lost(ctx, unit) then
        return
      end
    end
  end
  ctx:call("on_breather")
  if not (units[2] and units[1].alive and units[2].alive) then
    self:replace_fallen(ctx)
  end
end

--- A newcomer may fall to shards at once, so this goes on until both sides have a monster on the field.
---@param ctx Context
function rules:replace_fallen(ctx)
  local questions = {}
  for _, side in ipairs(SIDES) do
    if #ctx:standing(side) == 0 then
      local bench = ctx:bench(side)
      table.insert(questions, { unit = bench[1], prompt = "Who takes the field?", options = bench })
    end
  end
  if #questions > 0 then
    ctx:ask(questions, "send_in")
    ctx:queue("replace_fallen")
  end
end

---@return Fate
function rules:take_lethal_hit()
  self.state.last_to_fall = self.side
  return "fall"
end

--- If neither side has a monster left, the one that lost its last later wins.
---@param ctx Context
---@return Result?
function rules:decide_winner(ctx)
  if #fielded(ctx) + #ctx:bench("attacker") + #ctx:bench("defender") == 0 then
    return self.state.last_to_fall == "attacker" and "WIN" or "LOSS"
  end
  return rules.super.decide_winner(self, ctx)
end

---@param ctx Context
---@param decision Decision
---@return Choice?
function rules:choose(ctx, decision)
  return trainer.choose(ctx, self.owner, decision)
end

return rules
