local line = require("line")

---@class executioner: Behavior
local executioner = {}

---@param ctx Context
function executioner:on_post_power_calculation(ctx)
  local weakest = line.lowest(line.with_power(ctx:enemies()), line.power)
  if weakest and weakest.power < self.owner.power then
    weakest:eliminate()
  end
end

return executioner
