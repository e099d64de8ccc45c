---@class joker: Behavior
local joker = {}

---@param ctx Context
---@return number?
function joker:get_power_modifier(ctx)
  local value = self.value
  return ctx:chance(value.chance) and 1 + value.bonus or 1 - value.penalty
end

return joker
