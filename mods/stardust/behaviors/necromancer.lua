local line = require("line")

---@class necromancer: Behavior
local necromancer = {}

---@param ctx Context
function necromancer:on_post_power_calculation(ctx)
  local bones = line.total(line.fallen(line.everyone(ctx)), line.base)
  line.raise(self.owner, self.owner.power + bones * self.value)
end

return necromancer
