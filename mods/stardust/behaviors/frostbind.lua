---@class frostbind: Behavior
local frostbind = {}

---@param ctx Context
function frostbind:on_battle_start(ctx)
  for _, enemy in ipairs(ctx:enemies()) do
    enemy:lock_variance(self.value)
  end
end

return frostbind
