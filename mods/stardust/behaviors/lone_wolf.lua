local line = require("line")

---@class lone_wolf: Behavior
local lone_wolf = {}

---@param ctx Context
---@return number?
function lone_wolf:get_power_modifier(ctx)
  return 1 + self.value * (2 - #line.beside(ctx:standing(self.side), self.owner))
end

return lone_wolf
