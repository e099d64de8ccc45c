local line = require("line")

---@class war_banner: Behavior
local war_banner = {}

---@param ctx Context
function war_banner:on_battle_start(ctx)
  if not self.owner.eliminated then
    line.multiply(ctx:allies(), 1 + self.value)
  end
end

return war_banner
