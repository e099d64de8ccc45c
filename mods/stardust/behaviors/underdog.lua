local line = require("line")

---@class underdog: Behavior
local underdog = {}

---@param ctx Context
---@return number?
function underdog:get_power_modifier(ctx)
  return line.total(ctx:allies(), line.base) < line.total(ctx:enemies(), line.base) and 1 + self.value or 1
end

return underdog
