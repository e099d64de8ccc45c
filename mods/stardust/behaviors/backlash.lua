local silence = require("silence")

---@class backlash: Behavior
local backlash = {}

---@param ctx Context
function backlash:on_battle_start(ctx)
  for _ = 1, self.value * silence.count(ctx, self.side) do
    silence.random_enemy(self, ctx)
  end
end

return backlash
