local line = require("line")

---@class giant_slayer: Behavior
local giant_slayer = {}

---@param ctx Context
---@return number?
function giant_slayer:get_power_modifier(ctx)
  local own = line.base(self.owner)
  return 1 + self.value * #line.where(ctx:enemies(), function(enemy) return line.base(enemy) > own end)
end

return giant_slayer
