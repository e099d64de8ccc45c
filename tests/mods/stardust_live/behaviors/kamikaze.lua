local line = require("stardust/line")

---@class live_kamikaze: Behavior
local kamikaze = {}

---@param ctx Context
function kamikaze:on_battle_start(ctx)
  local victim = ctx:pick(line.where(ctx:enemies(), function(enemy) return enemy.multiplier > 0 end))
  if victim then
    victim:multiply(0)
  end
end

return kamikaze
