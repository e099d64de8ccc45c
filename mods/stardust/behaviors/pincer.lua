local line = require("line")

---@class pincer: Behavior
local pincer = {}

---@param ctx Context
function pincer:on_battle_start(ctx)
  local enemies = ctx:standing(self.enemy_side)
  line.multiply({ enemies[1], enemies[#enemies] }, 1 - self.value)
end

return pincer
