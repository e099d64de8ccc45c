-- Harder hits, at a price in health.

local monster = require("monster")

---@class blood_gem: Behavior
local blood_gem = {}

---@param amount number
---@return number
function blood_gem:modify_damage_dealt(_, amount)
  return monster.scaled(amount, 1.3)
end

function blood_gem:after_strike()
  monster.hurt(self.owner, self.owner.max_health / 10)
end

return blood_gem
