---@class meteor_shower: Behavior
local meteor_shower = {}

---@param ctx Context
function meteor_shower:on_battle_start(ctx)
  local enemies = ctx:standing(self.enemy_side)
  for _ = 1, #enemies > 0 and self.value.meteors or 0 do
    ctx:pick(enemies):multiply(1 - self.value.penalty)
  end
end

return meteor_shower
