---@class vanguard: Behavior
local vanguard = {}

---@param ctx Context
---@return number?
function vanguard:get_power_modifier(ctx)
  return ctx:standing(self.side)[1] == self.owner and 1 + self.value or 1
end

return vanguard
