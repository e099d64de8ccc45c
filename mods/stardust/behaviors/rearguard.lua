local line = require("line")

---@class rearguard: Behavior
local rearguard = {}

---@param ctx Context
---@return number?
function rearguard:get_power_modifier(ctx)
  local slot = self.owner.slot
  local ahead = line.where(ctx:standing(self.side), function(ally) return ally.slot < slot end)
  return 1 + self.value * #ahead
end

return rearguard
