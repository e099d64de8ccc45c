local silence = require("silence")

---@class defiance: Behavior
local defiance = {}

---@param ctx Context
---@return number?
function defiance:get_power_modifier(ctx)
  return 1 + self.value.bonus + self.value.per_silence * silence.count(ctx, self.side)
end

return defiance
