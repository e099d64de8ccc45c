local line = require("line")

---@class feline_fealty: Behavior
local feline_fealty = {}

feline_fealty.value_type = { keys = { partner = "character", bonus = "number", penalty = "number" } }

---@param ctx Context
function feline_fealty:on_battle_start(ctx)
  local value = self.value
  if ctx:ally(value.partner) then
    line.multiply(line.partners(ctx, self), 1 + value.bonus)
    line.multiply(ctx:enemies(), 1 - value.penalty)
  end
end

---@param ctx Context
---@return number?
function feline_fealty:get_power_modifier(ctx)
  return ctx:ally(self.value.partner) and 1 + self.value.bonus or 1
end

return feline_fealty
