-- The rules. Each side has one monster on the field. Both choose at once; switches come first, and then moves by
-- haste and speed. `rules.json` declares the hooks that are called here.

local monster = require("monster")
local strike = require("strike")
local trainer = require("trainer")

---@class menagerie: Behavior
local rules = extend("default_rules")

local SIDES = { "attacker", "defender" }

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

--- Calls a hook that may hurt on each of these monsters, the faster first. False once a side has lost.
---@param ctx Context
---@param units Unit[]
---@param hook string
---@return boolean
local function go_through(ctx, units, hook)
  units = fastest_first(ctx, units)
  for place = 1, #units do
    units[place]:call(hook)
    if has_lost(ctx, units[place]) then
      return false
    end
  end
  return true
end

---@param ctx Context
---@param units Unit[]
local function arrive(ctx, units)
  if go_through(ctx, units, "on_switch_in") then
    for place = 1, #units do
      units[place]:call("on_breather")
    end
  end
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

--- False if the newcomer has fallen at once, as the last of its side.
---@param ctx Context
---@param newcomer Unit
---@return boolean
local function switch_to(ctx, newcomer)
  take_the_field(ctx, newcomer)
  newcomer:call("on_switch_in")
  newcomer:call("on_breather")
  return not has_lost(ctx, newcomer)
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
local function bench_reserves(ctx)
  for _, side in ipairs(SIDES) do
    local team = ctx:standing(side)
    for slot = 2, #team do
      team[slot]:bench()
    end
  end
end

---@param ctx Context
function rules:on_battle_start(ctx)
  bench_reserves(ctx)
  arrive(ctx, ctx:standing())
end

--- A monster's moves, and the monsters that could take its place. With no move that it can use, it flails.
---@param ctx Context
---@param unit Unit
---@param side Side
---@return Question
local function orders_for(ctx, unit, side)
  local bench = ctx:bench(side)
  local only = unit:call("only_move")
  if not unit:can_use(only) then
    only = "flail"
  end
  local options = only and { only, table.unpack(bench) } or bench
  return { unit = unit, prompt = "A move, or a switch?", abilities = not only, options = options }
end

---@param ctx Context
function rules:play_round(ctx)
  local attackers, defenders = ctx:standing("attacker"), ctx:standing("defender")
  if #attackers == 1 and #defenders == 1 then
    ctx:ask({ orders_for(ctx, attackers[1], "attacker"), orders_for(ctx, defenders[1], "defender") }, "take_orders")
  else
    -- The game has brought monsters in, or taken some out. Lining up again takes this round.
    bench_reserves(ctx)
    self:replace_fallen(ctx)
  end
end

---@param unit Unit
---@param move string
---@param how UseOptions?
local function make_move(unit, move, how)
  if not unit:call("stops_move") then
    unit:call("on_move", move)
    unit:use(move, how)
  end
end

---@param ctx Context
---@param answers Answer[]
function rules:take_orders(ctx, answers)
  local first, second = answers[1], answers[2]
  if first.passed or second.passed then
    -- Only a monster that the game has taken out gives no order.
    return
  elseif first.ability and second.ability then
    local haste = ctx:lookup("ability", second.ability).Haste - ctx:lookup("ability", first.ability).Haste
    if haste > 0 or haste == 0 and outruns(ctx, second.unit, first.unit) then
      first, second = second, first
    end
  elseif first.ability or not second.ability and outruns(ctx, second.unit, first.unit) then
    first, second = second, first
  end
  -- A use is queued, so what follows a move must be queued too. A switch is done at once.
  if first.ability then
    make_move(first.unit, first.ability)
    ctx:queue("make_last_move", second.unit, second.ability)
  elseif not switch_to(ctx, first.target) then
    return
  elseif second.ability then
    self:make_last_move(ctx, second.unit, second.ability)
  else
    switch_to(ctx, second.target)
  end
end

--- It goes to whoever is on the other side by now, and takes a use even if that is nobody.
---@param ctx Context
---@param unit Unit
---@param id string
function rules:make_last_move(ctx, unit, id)
  if unit.alive then
    local move = ctx:lookup("ability", id)
    local is_wasted = move.FailsIfLast or move.Targets ~= "self" and #ctx:standing() < 2
    make_move(unit, id, is_wasted and { targets = {} } or nil)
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
    user:call("on_breather")
  end
  hit.target:call("on_breather")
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
  ctx:call("on_recover")
  local festering, smouldering = ctx:listeners("on_fester"), ctx:listeners("on_smoulder")
  if festering[1] or smouldering[1] then
    if not (go_through(ctx, festering, "on_fester") and go_through(ctx, smouldering, "on_smoulder")) then
      return
    end
    ctx:call("on_breather")
  end
  if #ctx:standing() < 2 then
    self:replace_fallen(ctx)
  end
end

--- A newcomer may fall to shards at once, so this goes on until both sides have a monster on the field.
---@param ctx Context
function rules:replace_fallen(ctx)
  local questions = {}
  for _, side in ipairs(SIDES) do
    local bench = ctx:bench(side)
    if bench[1] and #ctx:standing(side) == 0 then
      table.insert(questions, { unit = bench[1], prompt = "Who takes the field?", options = bench })
    end
  end
  if #questions > 0 then
    ctx:ask(questions, "send_in")
    ctx:queue("replace_fallen")
  end
end

---@param ctx Context
---@return Fate
function rules:take_lethal_hit(ctx)
  if #ctx:bench(self.side) == 0 then
    self.state.last_to_fall = self.side
  end
  return "fall"
end

--- If neither side has a monster left, the one that lost its last later wins.
---@param ctx Context
---@return Result?
function rules:decide_winner(ctx)
  if #ctx:standing() + #ctx:bench("attacker") + #ctx:bench("defender") == 0 then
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
