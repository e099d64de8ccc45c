local line = require("line")

---@class field_medic: Behavior
local field_medic = {}

---@param ctx Context
function field_medic:on_post_power_calculation(ctx)
  local down = line.where(line.fallen(ctx:allies()), function(ally) return ally.power == 0 end)
  local patient = line.highest(down, line.base)
  if patient and not self.owner.eliminated then
    patient:set_power(line.base(patient) * self.value)
  end
end

return field_medic
