-- Half again the Attack, but only one move until its holder leaves the field.

---@class blinkers: Behavior
local blinkers = {}

local LABEL = "Only move"

---@param ctx Context
---@param boost number
---@param move string
---@return number?
function blinkers:modify_boost(ctx, boost, move)
  return not ctx:lookup("ability", move).Special and boost * 1.5 or nil
end

---@param move string
function blinkers:on_move(_, move)
  if move ~= "flail" then
    self.owner:show(LABEL, move)
  end
end

---@return string?
function blinkers:only_move()
  return self.owner:shown(LABEL)
end

function blinkers:on_switch_out()
  self.owner:show(LABEL, nil)
end

return blinkers
