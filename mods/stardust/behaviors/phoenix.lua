local line = require("line")

---@class phoenix: Behavior
local phoenix = {}

---@param ctx Context
function phoenix:on_post_power_calculation(ctx)
  if self.owner.eliminated then
    self.owner:set_power(line.base(self.owner) * self.value)
  end
end

return phoenix
