-- Reads everything that a clash shows, and calls each member that changes one.
local audit = {}

function audit:on_battle_start(ctx)
  ctx:log("%s (%s): %s", self.name, self.id, self.definition.Motto, ctx:definition("skill", "surge").Name,
    ctx:has_skill("guard"), ctx:ally("mira"))
  for _, skill in ipairs(ctx:skills(self.enemy_side)) do
    ctx:log("sees", skill, skill.owner, skill.immune, skill.protected, skill.suppressed, skill.fired, skill.priority,
      skill.rarity, ctx:is_suppressed(self.enemy_side, skill))
  end
  local silenced = ctx:pick(ctx:silenceable(self.enemy_side))
  if silenced then
    ctx:suppress(self.enemy_side, silenced)
  end
  self.owner:add_flat(ctx:roll("10d20"))
  self.owner:lock_variance(0.95 + ctx:random() / 10)
  self.owner:modify("Power", 0.1, { op = "%" })
  self.owner:add_skill(self.value.lends)
end

function audit:on_post_power_calculation(ctx)
  for _, unit in ipairs(ctx:allies()) do
    ctx:log("%s in slot %d has %.2f", unit, unit.slot, unit.power, unit.multiplier, unit.flat, unit.eliminated,
      #unit.skills, unit:has_skill("surge"))
  end
  self.owner:set_power(math.floor(self.owner.power))
end

return audit
