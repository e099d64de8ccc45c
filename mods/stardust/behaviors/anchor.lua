---@class anchor: Behavior
local anchor = {}

---@param ctx Context
function anchor:on_battle_start(ctx)
  self.owner:lock_variance(self.value)
end

return anchor
