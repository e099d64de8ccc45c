-- Cuts a monster as it takes the field, as a rock move would.

local monster = require("monster")

---@class shards: Behavior
local shards = {}

---@param ctx Context
function shards:on_switch_in(ctx)
  local unit = self.owner
  monster.hurt(unit, unit.max_health * monster.factor(ctx, unit, "rock") / 8)
end

return shards
