-- The holder hits harder once it is badly hurt.

---@class cornered: Behavior
local cornered = {}

---@param ctx Context
---@param amount number
---@return number?
function cornered:modify_damage_dealt(ctx, amount)
  local me = self.owner
  if me.health > me.max_health * self.value.below then
    return nil
  end
  if not self.state.roared then
    self.state.roared = true
    ctx:log("%s has nothing left to lose", me)
  end
  return amount * (1 + self.value.bonus)
end

return cornered
