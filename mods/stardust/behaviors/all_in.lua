local line = require("line")

---@class all_in: Behavior
local all_in = {}

---@param ctx Context
function all_in:on_battle_start(ctx)
  local value = self.value
  line.multiply(ctx:allies(), ctx:chance(value.chance) and 1 + value.bonus or 1 - value.penalty)
end

return all_in
