---@class eclipse: Behavior
local eclipse = {}

---@param ctx Context
function eclipse:on_battle_start(ctx)
  for _, enemy in ipairs(ctx:enemies()) do
    if enemy.multiplier > 1 then
      enemy:multiply((1 - self.value) / enemy.multiplier)
    end
  end
end

return eclipse
