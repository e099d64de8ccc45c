local line = require("line")

---@class relay: Behavior
local relay = {}

---@param ctx Context
function relay:on_post_power_calculation(ctx)
  local runner = line.at(ctx:allies(), self.owner.slot + 1)
  if runner then
    line.raise(runner, runner.power + self.owner.power * self.value)
  end
end

return relay
