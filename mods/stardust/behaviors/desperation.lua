local line = require("line")

---@class desperation: Behavior
local desperation = {}

---@param ctx Context
function desperation:on_post_power_calculation(ctx)
  local own, theirs = line.totals(ctx)
  if own <= theirs then
    line.raise(self.owner, self.owner.power * (1 + self.value))
  end
end

return desperation
