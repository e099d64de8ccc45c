-- Eaten at half health.

---@class sweet_berry: Behavior
local sweet_berry = {}

function sweet_berry:on_breather()
  local unit = self.owner
  if unit.health <= unit.max_health / 2 and unit.alive then
    unit:heal(math.floor(unit.max_health / 4))
    unit:remove_skill(self.id)
  end
end

return sweet_berry
