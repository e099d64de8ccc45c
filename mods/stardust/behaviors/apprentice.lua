local line = require("line")

---@class apprentice: Behavior
local apprentice = {}

---@param ctx Context
function apprentice:on_battle_start(ctx)
  local master = line.at(ctx:allies(), self.owner.slot - 1)
  for _, skill in ipairs(master and master.skills or {}) do
    if not skill.protected then
      self.owner:add_skill(skill)
    end
  end
end

return apprentice
