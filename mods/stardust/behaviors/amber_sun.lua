local line = require("line")

---@class amber_sun: Behavior
local amber_sun = {}

amber_sun.value_type = { keys = { partner = "character", bonus = "number" } }

---@param ctx Context
function amber_sun:on_battle_start(ctx)
  line.multiply(line.partners(ctx, self), 1 + self.value.bonus)
end

---@param ctx Context
---@return number?
function amber_sun:get_power_modifier(ctx)
  return ctx:ally(self.value.partner) and 1 + self.value.bonus or 1
end

return amber_sun
