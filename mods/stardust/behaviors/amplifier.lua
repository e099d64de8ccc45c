local line = require("line")

---@class amplifier: Behavior
local amplifier = {}

---@param ctx Context
---@param power number
---@return number?
function amplifier:get_power_modifier(ctx, power)
  local added = power - line.base(self.owner)
  local echo = added > 0 and added / power * self.value.echo or 0
  return (1 + echo) * (1 + self.value.bonus)
end

return amplifier
