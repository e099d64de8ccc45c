---@class bone_dice: Behavior
local bone_dice = {}

---@param ctx Context
---@return number?
function bone_dice:get_power_modifier(ctx)
  return 1 + ctx:roll(self.value) / 100
end

return bone_dice
