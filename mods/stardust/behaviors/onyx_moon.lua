---@class onyx_moon: Behavior
local onyx_moon = {}

onyx_moon.value_type = { keys = { partner = "character", penalty = "number" } }
onyx_moon.silence = require("silence").random_enemy

---@param ctx Context
function onyx_moon:on_battle_start(ctx)
  local skill = self:silence(ctx)
  if skill and ctx:ally(self.value.partner) then
    skill.owner:multiply(1 - self.value.penalty)
  end
end

return onyx_moon
