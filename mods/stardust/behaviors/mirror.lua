local line = require("line")

---@class mirror: Behavior
local mirror = {}

---@param ctx Context
function mirror:on_post_power_calculation(ctx)
  local rival = line.at(ctx:enemies(), self.owner.slot)
  if rival then
    line.raise(self.owner, rival.power * self.value)
  end
end

return mirror
