---@class live_queen_of_the_zodiacs: Behavior
local queen_of_the_zodiacs = extend()

queen_of_the_zodiacs.silence = require("live_silence")

---The Snake saves the attacker, whichever side drew it.
---@param ctx Context
---@param result Result
---@return Verdict?
function queen_of_the_zodiacs:on_battle_end(ctx, result)
  local attacker_lost = result == (self.side == "attacker" and "LOSS" or "WIN")
  return attacker_lost and self.state.sign == "Snake" and "DRAW" or nil
end

return queen_of_the_zodiacs
