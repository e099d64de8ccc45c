-- Halves physical damage, before any item adds to that, and hurts each round.

local monster = require("monster")

---@class burn: Behavior
local burn = {}

---@param ctx Context
---@param amount number
---@param hit Hit
---@return number?
function burn:modify_damage_dealt(ctx, amount, hit)
  if hit.ability and not ctx:lookup("ability", hit.ability).Special then
    return math.max(1, monster.scaled(amount, 0.5))
  end
end

function burn:on_smoulder()
  monster.hurt(self.owner, self.owner.max_health / 16)
end

return burn
