---@class lucky_7: Behavior
local lucky_7 = {}

---@param ctx Context
---@return number?
function lucky_7:get_power_modifier(ctx)
  local value = self.value
  if ctx:chance(value.chance) then
    return 1 + value.bonus
  end
  if ctx:chance(value.flat_chance) then
    self.owner:add_flat(value.flat)
  end
  return 1
end

return lucky_7
