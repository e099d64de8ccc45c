-- Plays the units that nobody else plays.
--
-- It takes the attack or heal that is worth most, and mixes in support every other round. It walks up to an enemy
-- that it cannot reach, prefers a decoy and then the weakest target, and passes when nothing is of use.

---@class default_policy: Behavior
local default_policy = {}

---Rounds before it thinks of using the same support ability again.
local SUPPORT_PAUSE = 3

---@class PolicyPlan
---@field option table One of `decision.options`.
---@field targets Unit[]
---@field worth number
---@field urgent boolean? It fells an enemy, or heals a badly hurt ally.

---The `count` units that score highest, best first. A unit without a score is left out.
---@param units Unit[]
---@param count integer
---@param score fun(unit: Unit): number?
---@return Unit[]
local function best_of(units, count, score)
  local chosen, scores = {}, {}
  for _, unit in ipairs(units) do
    local value, place = score(unit), #chosen + 1
    while value and place > 1 and value > scores[place - 1] do
      place = place - 1
    end
    if value and place <= count then
      table.insert(chosen, place, unit)
      table.insert(scores, place, value)
      chosen[count + 1], scores[count + 1] = nil, nil
    end
  end
  return chosen
end

---Whom an ability would reach if these targets were named.
---@param ctx Context
---@param option table
---@param targets Unit[]
---@return Unit[]
local function reached(ctx, option, targets)
  if option.radius == 0 then
    return option.automatic and option.targets or targets
  end
  local area = { shape = option.shape, radius = option.radius, team = option.team }
  if not option.automatic then
    area[(option.shape == "cone" or option.shape == "line") and "toward" or "at"] = targets[1]
  end
  return ctx:units_in(area)
end

---@param ctx Context
---@param me Unit
---@param option table
---@return PolicyPlan
local function plan_attack(ctx, me, option)
  local side, damage = me.side, option.damage
  local targets = best_of(option.targets, option.count, function(unit)
    return unit.side ~= side and (unit.decoy and 0 or -unit.health) or nil
  end)
  local plan = { option = option, targets = targets, worth = 0 }
  for _, unit in ipairs((targets[1] or option.automatic) and reached(ctx, option, targets) or {}) do
    if unit.side ~= side then
      local fells = damage >= unit.health
      plan.worth = plan.worth + (fells and unit.health * 0.5 + damage * 0.5 or damage) * (1 + 0.2 * option.effects)
      plan.urgent = plan.urgent or fells
    elseif unit ~= me then
      plan.worth = plan.worth - 1.5 * damage
    end
  end
  return plan
end

---@param ctx Context
---@param me Unit
---@param option table
---@return PolicyPlan
local function plan_heal(ctx, me, option)
  local side = me.side
  ---@param unit Unit
  ---@return number?
  local function share_lost(unit)
    local lost = unit.side == side and not unit.decoy and 1 - unit.health / unit.max_health or 0
    return lost > 0 and lost or nil
  end
  local targets = best_of(option.targets, option.count, share_lost)
  local plan = { option = option, targets = targets, worth = 0 }
  for _, unit in ipairs((targets[1] or option.automatic) and reached(ctx, option, targets) or {}) do
    local lost = share_lost(unit)
    -- What costs no turn can wait until little of it would be wasted.
    if lost and (not option.free or lost >= 0.5 or lost * unit.max_health >= option.healing) then
      plan.worth = plan.worth + math.min(option.healing, lost * unit.max_health) * (lost >= 0.5 and 1.5 or 0.4)
      plan.urgent = plan.urgent or lost >= 0.5
    end
  end
  return plan
end

---Buffs, curses, summons and the like. `rested` is the number of rounds since it was last used.
---@param ctx Context
---@param me Unit
---@param option table
---@param rested number
---@return PolicyPlan
local function plan_support(ctx, me, option, rested)
  local side, harmful = me.side, option.harmful == true
  ---@param unit Unit
  ---@return number?
  local function need(unit)
    local fits = (unit.side ~= side) == harmful and (harmful or not unit.decoy)
    if not fits or option.buff and unit:has_buff(option.buff) or option.cleanses and unit.debuffs == 0 then
      return nil
    end
    return harmful and (unit.decoy and math.huge or unit.health) or -unit.health / unit.max_health
  end
  local targets = rested >= SUPPORT_PAUSE and option.effects > 0 and best_of(option.targets, option.count, need) or {}
  local wanted = targets[1]
  if option.automatic and option.radius > 0 and rested >= SUPPORT_PAUSE then
    wanted = best_of(reached(ctx, option, targets), 1, need)[1]
  end
  return { option = option, targets = targets, worth = wanted and rested or 0 }
end

---@param a PolicyPlan?
---@param b PolicyPlan?
---@return PolicyPlan?
local function better(a, b)
  return b and b.worth > (a and a.worth or 0) and b or a
end

---A step that brings an enemy into an ability's range, and whether it gets there in this turn.
---@param ctx Context
---@param me Unit
---@param option table
---@param movement number
---@return Point?, boolean?
local function approach(ctx, me, option, movement)
  local quarry = best_of(ctx:enemies(), 1, function(unit)
    return (unit.decoy and 1e9 or 0) - (unit.sneaking and 1e6 or 0) - me:distance_to(unit)
  end)[1]
  local from, to = me.position, quarry and quarry.position
  if not (from and to) then
    return nil
  end
  local distance = me:distance_to(to)
  local farthest = option.automatic and option.radius > 0 and option.radius or option.range
  local nearest = math.min(option.min_range + 0.25, farthest or math.huge)
  local wanted = farthest and distance > farthest and math.max(nearest, farthest - 0.5)
    or option.min_range > 0 and distance < nearest and nearest
  if not wanted or math.abs(distance - wanted) < 0.01 then
    return nil
  end
  local way = distance > 0 and { x = (to.x - from.x) / distance, y = (to.y - from.y) / distance } or me.facing
  local step = math.max(-movement, math.min(movement, distance - wanted))
  return way and { x = from.x + way.x * step, y = from.y + way.y * step }, math.abs(distance - wanted) <= movement
end

---Blocks or answers whenever it can, and steps in for an ally who is worse off.
---@param me Unit
---@param decision Decision
---@return Choice?
local function react(me, decision)
  local threat = decision.threat
  local can_bear = threat and not threat.target.decoy and me.health > math.max(threat.damage, threat.target.health)
  local chosen
  for _, option in ipairs(decision.options) do
    if (can_bear or option.blocks or not option.intercepts) and (not chosen or option.blocks) then
      chosen = option
    end
  end
  return chosen and { ability = chosen.ability }
end

---@param ctx Context
---@param decision Decision
---@return Choice?
function default_policy:choose(ctx, decision)
  local me, round, state = self.owner, ctx.round, self.state
  if decision.threat then
    return react(me, decision)
  end
  local used = state.used or {}
  local attack, heal, support, free, wish
  for _, option in ipairs(decision.options) do
    local plan
    if option.harmful and option.damage > 0 then
      plan = plan_attack(ctx, me, option)
    elseif option.healing > 0 then
      plan = plan_heal(ctx, me, option)
    else
      plan = plan_support(ctx, me, option, round - (used[option.ability] or -SUPPORT_PAUSE))
    end
    -- Of two that do the same, the cheaper is better. Charging takes a turn of its own.
    plan.worth = plan.worth / (1 + 0.01 * option.cost) / (option.refusal == "charge" and 2 or 1)
    if plan.worth <= 0 then
      wish = option.harmful and option.damage >= (wish and wish.damage or 0) and option or wish
    elseif option.free then
      free = better(free, plan)
    elseif option.harmful and option.damage > 0 then
      attack = better(attack, plan)
    elseif option.healing > 0 then
      heal = better(heal, plan)
    else
      support = better(support, plan)
    end
  end

  local plan = better(attack, heal)
  if wish and decision.movement > 0.01 and not (plan and plan.urgent) then
    local to, arrives = approach(ctx, me, wish, decision.movement)
    if to and (not attack or arrives and wish.damage > attack.worth) then
      return { move = to }
    end
  end
  -- Free actions are kept until there is an enemy to deal with.
  if free and (attack or not wish or free.option.harmful or free.option.healing > 0) then
    plan = free
  elseif support and (not plan or not plan.urgent and round >= (state.supported or 0) + 2) then
    plan = support
  end
  if not plan then
    return wish and wish.chargeable and { charge = wish.ability } or nil
  elseif plan.option.refusal == "charge" then
    return { charge = plan.option.ability }
  end
  if plan == support or plan == free then
    used[plan.option.ability] = round
    state.used, state.supported = used, plan == support and round or state.supported
  end
  return { ability = plan.option.ability, targets = plan.targets }
end

return default_policy
