-- Puts a hazard on the other side.

---@class strew: Behavior
local strew = {}

strew.value_type = "buff"

---@param ctx Context
function strew:on_use(ctx)
  ctx:add_effect(self.value, self.enemy_side)
end

return strew
