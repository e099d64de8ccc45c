local line = require("line")

---@class hubris: Behavior
local hubris = {}

---@param ctx Context
---@return number?
function hubris:get_power_modifier(ctx)
  return 1 + self.value.bonus
end

---@param ctx Context
---@param result Result
---@return Verdict?
function hubris:on_battle_end(ctx, result)
  local own, theirs = line.totals(ctx)
  return result == "WIN" and own < theirs * (1 + self.value.margin) and "DRAW" or nil
end

return hubris
