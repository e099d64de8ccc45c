-- The rules that `rules.json` cannot give as data: opportunity attacks, and heroes who go down before they die.

---@class tabletop: Behavior
local rules = extend("default_rules")

---@param ctx Context
---@param ability string?
---@param tag string
---@return boolean
local function is_tagged(ctx, ability, tag)
  return ability ~= nil and table.find(ctx:lookup("ability", ability).Tags or {}, tag) ~= nil
end

---@param ctx Context
---@param unit Unit
---@return string?
local function melee_weapon(ctx, unit)
  for _, ability in ipairs(unit.abilities) do
    if is_tagged(ctx, ability, "weapon.melee") then
      return ability
    end
  end
end

--- Each foe whose reach a unit steps out of may spend its reaction on an attack.
---@param ctx Context
---@param from Point
---@param to Point
function rules:before_move(ctx, from, to)
  local mover, reach = self.owner, ctx.rules.MeleeReach
  if mover:has_buff("disengaged") then
    return
  end
  for _, foe in ipairs(ctx:enemies()) do
    local is_leaving = foe:distance_to(from) <= reach and foe:distance_to(to) > reach
    local weapon = is_leaving and foe:resource("Reaction") > 0 and not foe:has_buff("held") and melee_weapon(ctx, foe)
    if weapon then
      local prompt = mover.name .. " is leaving your reach. Attack?"
      local attack = { ability = weapon, target = mover, free = true }
      ctx:ask({ unit = foe, prompt = prompt, options = { attack }, pass = true }, "opportunity_attack")
    end
  end
end

---@param answer Answer
function rules:opportunity_attack(_, answer)
  if not answer.passed then
    answer.unit:restore("Reaction", -1)
    answer.unit:use(answer.ability, answer)
  end
end

--- `dying.lua` takes it from here.
---@param hit Hit
---@return Fate
function rules:take_lethal_hit(_, hit)
  if not hit.target:has_tag("hero") then
    return "fall"
  end
  if not hit.target.down then
    hit.target:add_buff("dying")
  end
  return "down"
end

--- The built-in policy, which would not know when to dodge or to disengage.
---@param ctx Context
---@param decision Decision
---@return Choice?
function rules:choose(ctx, decision)
  for position = #decision.options, 1, -1 do
    if is_tagged(ctx, decision.options[position].ability, "tactic") then
      table.remove(decision.options, position)
    end
  end
  return rules.super.choose(self, ctx, decision)
end

return rules
