local silence = require("silence")

---@class spellthief: Behavior
local spellthief = {}

---@param ctx Context
function spellthief:on_battle_start(ctx)
  local skill = silence.random_enemy(self, ctx)
  if skill then
    self.owner:add_skill(skill)
  end
end

return spellthief
