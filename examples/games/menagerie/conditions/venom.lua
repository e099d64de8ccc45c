-- Hurts by one more sixteenth each round, and starts anew after a rest on the bench.

local monster = require("monster")

---@class venom: Behavior
local venom = {}

function venom:on_fester()
  self.state.doses = math.min(15, (self.state.doses or 0) + 1)
  monster.hurt(self.owner, math.floor(self.owner.max_health / 16) * self.state.doses)
end

function venom:on_switch_out()
  self.state.doses = nil
end

return venom
