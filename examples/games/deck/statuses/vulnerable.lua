-- Its holder takes half again as much.

---@class vulnerable: Behavior
local vulnerable = {}

---@param ctx Context
---@param amount number
---@return number
function vulnerable:modify_blow_taken(ctx, amount)
  return ctx:explain(self.name, amount * 1.5)
end

return vulnerable
