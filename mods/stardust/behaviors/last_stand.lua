local line = require("line")

---@class last_stand: Behavior
local last_stand = {}

---@param ctx Context
function last_stand:on_post_power_calculation(ctx)
  local own, theirs = line.totals(ctx)
  if own <= theirs then
    line.raise(self.owner, self.owner.power * (1 + self.value))
  end
end

return last_stand
