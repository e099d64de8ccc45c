local line = require("line")

---@class starlit_crown: Behavior
local starlit_crown = {}

---@param ctx Context
function starlit_crown:on_battle_start(ctx)
  local court = line.without(ctx:standing(self.side), self.owner)
  if #court > 0 then
    self.owner:add_flat(line.total(court, line.base) * self.value)
  end
end

return starlit_crown
