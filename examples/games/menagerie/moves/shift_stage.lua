-- Raises or lowers a stat of its targets by stages.

local monster = require("monster")

---@class shift_stage: Behavior
local shift_stage = {}

shift_stage.value_type = { keys = { stat = "Attack|Speed", by = "integer" } }

---@param ctx Context
---@param targets Unit[]
function shift_stage:on_use(ctx, targets)
  for _, unit in ipairs(targets) do
    monster.shift(ctx, unit, self.value.stat, self.value.by)
  end
end

return shift_stage
