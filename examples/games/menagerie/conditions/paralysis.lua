-- Halves speed, and stops one move in four.

---@class paralysis: Behavior
local paralysis = {}

---@param speed number
---@return number
function paralysis:modify_speed(_, speed)
  return math.floor(speed / 2)
end

---@param ctx Context
---@return boolean?
function paralysis:stops_move(ctx)
  if ctx:chance(0.25) then
    ctx:log("it cannot move")
    return true
  end
end

return paralysis
