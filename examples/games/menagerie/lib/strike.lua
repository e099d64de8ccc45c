-- Whether a move hits, and for how much.

local monster = require("monster")

local strike = {}

local LEVEL = 50
local CRIT_CHANCE = 1 / 24

---@param ctx Context
---@param target Unit
---@param move table
---@return AttackResult
function strike.roll_to_hit(ctx, target, move)
  if target:call("wards_off") then
    return "miss"
  elseif monster.factor(ctx, target, move.Element) == 0 then
    ctx:log("%s is proof against %s", target, move.Element)
    return "miss"
  elseif move.Accuracy < 1 and not ctx:chance(move.Accuracy) then
    return "miss"
  end
  return move.Force and ctx:chance(CRIT_CHANCE) and "crit" or "hit"
end

--- Each step rounds down, so their order counts.
---@param ctx Context
---@param user Unit
---@param target Unit
---@param move table
---@param crit boolean
---@return number
function strike.damage(ctx, user, target, move, crit)
  local drive = monster.stat(user, move.Special and "Focus" or "Attack", crit)
  drive = monster.scaled(drive, user:call("modify_boost", 1, move.Id))
  local guard = target:stat(move.Special and "Resolve" or "Defence")
  local force = (2 * LEVEL / 5 + 2) * move.Force
  local amount = ctx:explain("force and stats", math.floor(math.floor(force * drive / guard) / 50) + 2)
  amount = user:call("modify_base_damage", amount, move.Element)
  if crit then
    amount = ctx:explain("crit", math.floor(amount * 1.5))
  end
  amount = ctx:explain("chance, 85% to 100%", math.floor(amount * math.random(85, 100) / 100))
  if monster.is_of(user, move.Element) then
    amount = ctx:explain("the user's own type", monster.scaled(amount, 1.5))
  end
  local factor = monster.factor(ctx, target, move.Element)
  if factor ~= 1 then
    amount = ctx:explain("the type chart", math.floor(amount * factor))
  end
  return math.max(1, amount)
end

return strike
