local line = require("line")

---@class struggler: Behavior
local struggler = {}

---@param ctx Context
---@return number?
function struggler:get_power_modifier(ctx)
  return 1 + self.value.bonus + self.value.per_fallen * #line.fallen(ctx:allies())
end

return struggler
