-- At a third of its health, its fire moves are driven half again as hard.

---@class last_ember: Behavior
local last_ember = {}

---@param ctx Context
---@param boost number
---@param move string
---@return number?
function last_ember:modify_boost(ctx, boost, move)
  if self.owner.health <= self.owner.max_health / 3 and ctx:lookup("ability", move).Element == "fire" then
    return boost * 1.5
  end
end

return last_ember
