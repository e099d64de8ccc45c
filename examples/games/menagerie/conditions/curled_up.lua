-- Wards off every move.

---@class curled_up: Behavior
local curled_up = {}

---@param ctx Context
---@return boolean
function curled_up:wards_off(ctx)
  ctx:log("nothing gets through")
  return true
end

return curled_up
