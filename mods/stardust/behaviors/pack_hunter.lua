local line = require("line")

---@class pack_hunter: Behavior
local pack_hunter = {}

---@param ctx Context
---@return number?
function pack_hunter:get_power_modifier(ctx)
  local pack = line.where(ctx:standing(self.side), function(ally) return ally:has_skill(self.id) end)
  return 1 + self.value * #pack
end

return pack_hunter
