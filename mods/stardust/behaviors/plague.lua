local line = require("line")

---@class plague: Behavior
local plague = {}

---@param ctx Context
function plague:on_battle_start(ctx)
  local enemies = ctx:standing(self.enemy_side)
  local first = ctx:pick(enemies)
  if first then
    first:multiply(1 - self.value.penalty)
    line.multiply(line.beside(enemies, first), 1 - self.value.spread)
  end
end

return plague
