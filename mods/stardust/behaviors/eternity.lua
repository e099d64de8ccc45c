---@class eternity: Behavior
local eternity = {}

---@param ctx Context
---@return number?
function eternity:get_power_modifier(ctx)
  return ctx:ally(self.value.partner) and 1 + self.value.bonus or 1
end

return eternity
