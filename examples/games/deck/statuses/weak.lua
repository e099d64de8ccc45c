-- Its holder's blows deal a quarter less.

---@class weak: Behavior
local weak = {}

---@param ctx Context
---@param amount number
---@return number
function weak:modify_blow_dealt(ctx, amount)
  return ctx:explain(self.name, amount * 0.75)
end

return weak
