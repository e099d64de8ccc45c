local RANK = { Common = 1, Uncommon = 2, Rare = 3, Epic = 4, Legendary = 5 }

---@class spellbreaker: Behavior
local spellbreaker = {}

---@param ctx Context
function spellbreaker:on_battle_start(ctx)
  local rarest
  for _, skill in ipairs(ctx:silenceable(self.enemy_side)) do
    if not rarest or RANK[skill.rarity] > RANK[rarest.rarity] then
      rarest = skill
    end
  end
  if rarest then
    ctx:suppress(self.enemy_side, rarest)
  end
end

return spellbreaker
