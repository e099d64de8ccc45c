-- Heals its user by a share of its full health.

---@class mend: Behavior
local mend = {}

mend.value_type = "amount"

function mend:on_use()
  self.owner:heal(math.round(self.owner.max_health * self.value))
end

return mend
