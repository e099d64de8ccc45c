local line = require("line")

---@class shield_wall: Behavior
local shield_wall = {}

---@param ctx Context
function shield_wall:on_battle_start(ctx)
  line.multiply(line.beside(ctx:allies(), self.owner), 1 + self.value)
end

return shield_wall
