local line = require("line")

---@class pincer: Behavior
local pincer = {}

---@param ctx Context
function pincer:on_battle_start(ctx)
  local enemies = line.standing(ctx:enemies())
  line.multiply({ enemies[1], enemies[#enemies] }, 1 - self.value)
end

return pincer
