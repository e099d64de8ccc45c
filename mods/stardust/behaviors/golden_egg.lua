---@class golden_egg: Behavior
local golden_egg = {}

---@param ctx Context
---@return number?
function golden_egg:get_power_modifier(ctx)
  local value = self.value
  return ctx:chance(value.chance) and 1 + value.bonus or 1
end

return golden_egg
