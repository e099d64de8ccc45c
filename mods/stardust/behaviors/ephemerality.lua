local line = require("line")

---@class ephemerality: Behavior
local ephemerality = {}

ephemerality.value_type = { keys = { partner = "character", bonus = "number" } }

---@param ctx Context
function ephemerality:on_battle_start(ctx)
  if ctx:ally(self.value.partner) then
    line.multiply(ctx:allies(), 1 + self.value.bonus)
  end
end

return ephemerality
