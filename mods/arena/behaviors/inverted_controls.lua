---@class inverted_controls: Behavior
local inverted_controls = {}

---@param _ctx Context
---@param to Point
---@return Point?
function inverted_controls:modify_move(_ctx, to)
  local at = self.owner.position
  return at and { x = 2 * at.x - to.x, y = 2 * at.y - to.y }
end

return inverted_controls
