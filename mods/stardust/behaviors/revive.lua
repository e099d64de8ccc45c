---@class revive: Behavior
local revive = {}

---@param ctx Context
---@param result Result
---@return Verdict?
function revive:on_battle_end(ctx, result)
  return result == "LOSS" and ctx:chance(self.value) and "WIN" or nil
end

return revive
