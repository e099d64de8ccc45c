---@class crescendo: Behavior
local crescendo = {}

---@param ctx Context
function crescendo:on_battle_start(ctx)
  for place, ally in ipairs(ctx:standing(self.side)) do
    ally:multiply(1 + self.value * place)
  end
end

return crescendo
