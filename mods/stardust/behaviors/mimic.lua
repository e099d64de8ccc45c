---@class mimic: Behavior
local mimic = {}

---@param ctx Context
function mimic:on_battle_start(ctx)
  local owner, wanted = self.owner, {}
  for _, skill in ipairs(ctx:skills(self.enemy_side)) do
    if not (skill.protected or owner:has_skill(skill.id)) then
      wanted[#wanted + 1] = skill
    end
  end
  local skill = ctx:pick(wanted)
  if skill then
    owner:add_skill(skill)
  end
end

return mimic
