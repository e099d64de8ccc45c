-- Costs its holder this round's move.

---@class flinch: Behavior
local flinch = {}

---@param ctx Context
---@return boolean
function flinch:stops_move(ctx)
  ctx:log("it loses its move")
  return true
end

return flinch
