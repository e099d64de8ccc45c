---@class vow_of_silence: Behavior
local vow_of_silence = {}

---@param ctx Context
function vow_of_silence:on_battle_start(ctx)
  for _, skill in ipairs(self.owner.skills) do
    if skill.id ~= self.id then
      ctx:suppress(self.side, skill)
    end
  end
end

---@param ctx Context
---@return number?
function vow_of_silence:get_power_modifier(ctx)
  return 1 + self.value
end

return vow_of_silence
