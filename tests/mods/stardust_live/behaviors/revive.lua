---@class live_revive: Behavior
local revive = {}

---@param ctx Context
---@param result Result
---@return Verdict?
function revive:on_battle_end(ctx, result)
  return self.side == "attacker" and result == "LOSS" and ctx:chance(self.value) and "DRAW" or nil
end

return revive
