local line = require("line")
local silence = require("silence")

---@class hush: Behavior
local hush = {}

---@param ctx Context
function hush:on_battle_start(ctx)
  local rival = line.at(ctx:enemies(), self.owner.slot)
  for _, skill in ipairs(silence.targets(rival and rival.skills or {})) do
    ctx:suppress(self.enemy_side, skill)
  end
end

return hush
