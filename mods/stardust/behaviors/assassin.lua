local line = require("line")

---@class assassin: Behavior
local assassin = {}

---@param ctx Context
function assassin:on_battle_start(ctx)
  local mark = line.highest(ctx:standing(self.enemy_side), line.base)
  if mark and ctx:chance(self.value) then
    mark:eliminate()
  end
end

return assassin
