local line = require("line")

---@class balance: Behavior
local balance = {}

balance.value_type = { keys = { partner = "skill" } }

---@param ctx Context
function balance:on_battle_start(ctx)
  local range, harvest = ctx.rules.variance, 0
  for _, unit in ipairs(line.everyone(ctx)) do
    local variance = range[1] + ctx:random() * (range[2] - range[1])
    harvest = harvest + math.abs(1 - variance)
    unit:lock_variance(1)
  end
  self.state.harvest = harvest
end

---@param ctx Context
---@return number?
function balance:get_power_modifier(ctx)
  return line.holder_of(ctx:allies(), self.value.partner) and 1 + (self.state.harvest or 0) or 1
end

return balance
