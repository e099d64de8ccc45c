local line = require("line")

---@class duelist: Behavior
local duelist = {}

---@param ctx Context
function duelist:on_battle_start(ctx)
  local rival = line.at(ctx:enemies(), self.owner.slot)
  if rival then
    rival:multiply(1 - self.value)
  end
end

return duelist
