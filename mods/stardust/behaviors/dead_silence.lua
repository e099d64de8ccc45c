local silence = require("silence")

---@class dead_silence: Behavior
local dead_silence = {}

---@param ctx Context
function dead_silence:on_battle_start(ctx)
  for _, skill in ipairs(silence.targets(ctx:skills(self.enemy_side))) do
    ctx:suppress(self.enemy_side, skill)
  end
end

return dead_silence
