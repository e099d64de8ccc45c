-- Each use does the next of its tricks, which between them call every member that changes an encounter.
local conjure = { params = { damage = "formula" }, targeting = { targets = "others", team = "enemy" } }

local tricks = {
  function(self, ctx, target)
    self.state.pet = ctx:summon("pit_rat", { at = self.owner, health = 9, ms = 4000 })
    ctx:summon(nil, { decoy = true, health = 4, ms = 2000 })
    ctx:place_area({ shape = "cone", radius = 9, spread = 40, team = "enemy", ms = 3000, triggers = 2 })
  end,
  function(self, ctx, target)
    target:push(self.owner, -2)
    target:modify("AGI", -1, { ms = 2500 })
    target:add_buff("branded", { ms = 2000, extend = true })
    ctx:leave_trail(2000, { radius = 1, team = "enemy", ms = 2000 })
    self.owner:move_to({ x = 0, y = -2 })
  end,
  function(self, ctx, target)
    local pet = self.state.pet
    if pet and pet.alive then
      ctx:log("dismisses", pet, pet.summoner, pet.decoy, pet:distance_to(target))
      pet:dismiss()
    end
    target:remove_buff("branded")
    target:restore("Energy", -1)
    self.owner:set_sneaking(true)
    for _, unit in ipairs(ctx:units_in({ shape = "line", radius = 10, spread = 3 })) do
      unit:emit("portent", { omen = unit.slot })
    end
  end,
}

function conjure:on_use(ctx, targets)
  self.state.uses = (self.state.uses or 0) + 1
  for _, target in ipairs(targets) do
    ctx:log("conjures", self.state.uses, ctx.aim and ctx.aim.x, ctx.sneak_attack, self.owner.sneaking)
    target:damage(ctx:roll(self.value.damage, target), { type = "magical", ignores_barriers = true })
    tricks[(self.state.uses - 1) % #tricks + 1](self, ctx, target)
  end
end

function conjure:on_enter(ctx, unit)
  unit:damage(1)
end

return conjure
