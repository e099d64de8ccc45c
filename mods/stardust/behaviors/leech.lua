local line = require("line")

---@class leech: Behavior
local leech = {}

---@param ctx Context
function leech:on_post_power_calculation(ctx)
  local owner, host = self.owner, line.highest(ctx:enemies(), line.power)
  if not owner.eliminated then
    local stolen = host.power * self.value
    host:set_power(host.power - stolen)
    owner:set_power(owner.power + stolen)
  end
end

return leech
