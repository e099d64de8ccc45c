-- Hurts by one more sixteenth each round, and starts anew after a rest on the bench.

local monster = require("monster")

---@class venom: Behavior
local venom = {}

function venom:on_fester()
  local unit, state = self.owner, self.state
  state.doses = math.min(15, (state.doses or 0) + 1)
  monster.hurt(unit, math.floor(unit.max_health / 16) * state.doses)
end

function venom:on_switch_out()
  self.state.doses = nil
end

return venom
