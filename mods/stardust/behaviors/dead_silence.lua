---@class dead_silence: Behavior
local dead_silence = {}

---@param ctx Context
function dead_silence:on_battle_start(ctx)
  for _, skill in ipairs(ctx:silenceable(self.enemy_side)) do
    ctx:suppress(self.enemy_side, skill)
  end
end

---@param ctx Context
---@return number?
function dead_silence:get_power_modifier(ctx)
  return 1 - self.value
end

return dead_silence
