local line = require("line")

---@class understudy: Behavior
local understudy = {}

---@param ctx Context
function understudy:on_post_power_calculation(ctx)
  local star = line.highest(line.without(ctx:allies(), self.owner), line.power)
  if star then
    line.raise(self.owner, star.power * self.value)
  end
end

return understudy
