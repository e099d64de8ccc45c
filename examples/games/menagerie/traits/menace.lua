-- On taking the field, lowers the foe's Attack.

local monster = require("monster")

---@class menace: Behavior
local menace = {}

---@param ctx Context
function menace:on_switch_in(ctx)
  local foe = ctx:enemies()[1]
  if foe and self.owner.alive then
    monster.shift(ctx, foe, "Attack", -1)
  end
end

return menace
