---@class disdain: Behavior
local disdain = {}

---@param ctx Context
function disdain:on_battle_start(ctx)
  for _, skill in ipairs(ctx:silenceable(self.enemy_side)) do
    if skill.rarity == self.value then
      ctx:suppress(self.enemy_side, skill)
    end
  end
end

return disdain
