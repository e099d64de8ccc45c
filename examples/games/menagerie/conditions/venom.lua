-- Hurts by one more sixteenth each round, and starts anew after a rest on the bench.

local monster = require("monster")

---@class venom: Behavior
local venom = {}

local LABEL = "Doses"

function venom:on_fester()
  local unit = self.owner
  local doses = math.min(15, (unit:shown(LABEL) or 0) + 1)
  unit:show(LABEL, doses)
  monster.hurt(unit, math.floor(unit.max_health / 16) * doses)
end

function venom:on_switch_out()
  self.owner:show(LABEL, nil)
end

venom.on_remove = venom.on_switch_out

return venom
