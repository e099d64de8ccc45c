---@class double_damage: Behavior
local double_damage = {}

---@param _ctx Context
---@param amount number
---@param hit Hit
---@return number?
function double_damage:modify_damage_dealt(_ctx, amount, hit)
  return not hit.reflected and amount * self.value or nil
end

return double_damage
