-- At full health, no one move can fell it.

---@class stubborn: Behavior
local stubborn = {}

---@param ctx Context
---@param amount number
---@return number?
function stubborn:modify_damage_taken(ctx, amount)
  local full = self.owner.max_health
  if amount >= full and self.owner.health == full then
    ctx:log("it holds on")
    return full - 1
  end
end

return stubborn
