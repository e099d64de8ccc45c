local line = require("line")

---@class twist_of_fate: Behavior
local twist_of_fate = {}

---@param ctx Context
function twist_of_fate:on_post_power_calculation(ctx)
  local pauper = line.lowest(ctx:standing(self.side), line.power)
  local prince = line.highest(ctx:enemies(), line.power)
  if pauper and prince.power > pauper.power and ctx:chance(self.value) then
    line.swap(pauper, prince)
  end
end

return twist_of_fate
