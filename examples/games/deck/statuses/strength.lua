-- Adds its stacks to every blow.

---@class strength: Behavior
local strength = {}

---@param ctx Context
---@param amount number
---@return number
function strength:modify_blow_dealt(ctx, amount)
  return ctx:explain(self.name, amount + self.stacks)
end

return strength
