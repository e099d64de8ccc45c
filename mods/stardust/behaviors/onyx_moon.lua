local silence = require("silence")

---@class onyx_moon: Behavior
local onyx_moon = {}

---@param ctx Context
function onyx_moon:on_battle_start(ctx)
  local skill = silence.at_random(ctx, self.enemy_side)
  if skill and ctx:ally(self.value.partner) then
    skill.owner:multiply(1 - self.value.penalty)
  end
end

return onyx_moon
