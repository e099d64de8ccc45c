---@class surge: Behavior
local surge = {}

---@param ctx Context
---@return number?
function surge:get_power_modifier(ctx)
  return 1 + self.value
end

return surge
