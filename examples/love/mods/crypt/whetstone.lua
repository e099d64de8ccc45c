---@class whetstone: Behavior
local whetstone = {}

function whetstone:modify_damage_dealt(ctx, amount)
  return amount + self.value
end

return whetstone
