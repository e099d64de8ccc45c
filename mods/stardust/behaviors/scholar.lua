---@class scholar: Behavior
local scholar = {}

---@param ctx Context
---@return number?
function scholar:get_power_modifier(ctx)
  return 1 + self.value * #self.owner.skills
end

return scholar
