---@class eternity: Behavior
local eternity = {}

eternity.value_type = { keys = { partner = "character", bonus = "number" } }

---@param ctx Context
---@return number?
function eternity:get_power_modifier(ctx)
  return ctx:ally(self.value.partner) and 1 + self.value.bonus or 1
end

return eternity
