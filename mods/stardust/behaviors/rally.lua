local line = require("line")

---@class rally: Behavior
local rally = {}

---@param ctx Context
function rally:on_post_power_calculation(ctx)
  local allies = ctx:standing(self.side)
  local average = line.total(allies, line.power) / #allies
  for _, ally in ipairs(allies) do
    line.raise(ally, average)
  end
end

return rally
