-- Sends a share of each hit back, through the attacker's damage reduction but past its armour.

---@class thorns: Behavior
local thorns = {}

---@param _ctx Context
---@param hit Hit
function thorns:on_damaged(_ctx, hit)
  local amount = hit.amount * self.value
  if hit.attacker and hit.attacker ~= self.owner and amount >= 1 and not hit.reflected and not hit.over_time then
    hit.attacker:damage(amount, { type = hit.damage_type or "physical", armour = "true" })
  end
end

return thorns
