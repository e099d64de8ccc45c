---@class berserk: Behavior
local berserk = {}

---@param ctx Context
---@return number?
function berserk:get_power_modifier(ctx)
  local value = self.value
  return ctx:chance(value.chance) and 1 + value.bonus or 1
end

return berserk
