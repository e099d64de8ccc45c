local line = require("line")

---@class guard: Behavior
local guard = {}

---@param ctx Context
function guard:on_battle_start(ctx)
  line.multiply(ctx:enemies(), 1 - self.value)
end

return guard
