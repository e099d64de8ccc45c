-- Restores health to the user or an ally, and with a radius to the allies around.

---@class heal: Behavior
local heal = {}

heal.params = {
  damage = { type = "formula", aliases = { "amount", "healing" }, doc = "The health restored, rolled for each unit." },
  radius = { type = "amount?", doc = "Metres around the target within which every ally is healed." },
  range = { type = "amount?", doc = "Metres to the target. Without this, any distance." },
}

heal.targeting = { targets = "self_or_others", team = "ally", range = "range", amount = "healing" }

---@param ctx Context
---@param targets Unit[]
function heal:on_use(ctx, targets)
  local settings = self.value
  if settings.radius then
    targets = ctx:units_in({ at = targets[1], radius = settings.radius, team = "ally" })
  end
  for _, unit in ipairs(targets) do
    unit:heal(ctx:roll(settings.damage, unit))
  end
end

return heal
