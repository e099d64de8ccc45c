local line = require("line")

---@class close_call: Behavior
local close_call = {}

---@param ctx Context
---@param result Result
---@return Verdict?
function close_call:on_battle_end(ctx, result)
  local own, theirs = line.totals(ctx)
  return result == "LOSS" and own >= theirs * (1 - self.value.margin) and self.value.verdict or nil
end

return close_call
