---@class kamikaze: Behavior
local kamikaze = {}

---@param ctx Context
function kamikaze:on_battle_start(ctx)
  local owner = self.owner
  if owner.eliminated then
    return
  end
  local victim = ctx:pick(ctx:standing(self.enemy_side))
  if victim then
    victim:eliminate()
    owner:eliminate()
  end
end

return kamikaze
