local line = require("line")

---@class dread: Behavior
local dread = {}

---@param ctx Context
function dread:on_battle_start(ctx)
  local own = line.base(self.owner)
  line.multiply(line.where(ctx:enemies(), function(enemy) return line.base(enemy) < own end), 1 - self.value)
end

return dread
