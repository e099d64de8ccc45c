-- Has every hook of an encounter, logs what each is given, and bends each number a little.
local witness = { functions = {} }

local function note(ctx, hook, hit)
  ctx:log(hook, hit.ability, hit.amount, hit.attacker, hit.target, hit.crit, hit.damage_type, hit.over_time,
    hit.reflected)
end

function witness.functions.steadiness(ctx)
  return ctx.holder and math.floor(ctx.holder:stat("Nerve") / 4) or 0
end

function witness:on_battle_start(ctx)
  ctx:log("start", ctx.mode, ctx.attempt, ctx.round, self.side, self.enemy_side, ctx.rules.max_rounds, self.stacks)
end

function witness:on_round_start(ctx)
  ctx.flags.rounds_seen = (ctx.flags.rounds_seen or 0) + 1
end

function witness:on_turn_start(ctx)
  local me = self.owner
  self.state.turns = (self.state.turns or 0) + 1
  ctx:log("turn", self.state.turns, ctx.flags.rounds_seen, ctx.now_ms, me.health, me.max_health, me.mana, me.energy,
    me.debuffs, me.facing and me.facing.x, #ctx:standing(self.enemy_side), me:stacks("grudge"), me:stat("Nerve"))
end

function witness:on_turn_end(ctx)
  if ctx:chance(0.3) then
    ctx:log("mana", self.owner:restore("Mana", 2))
  end
end

function witness:allow_use(ctx, use)
  if use.ability == "ink_storm" and ctx.round == 1 then
    return "the ink is not dry"
  end
end

function witness:modify_cost(ctx, cost, use)
  return use.pool == "Mana" and cost > 1 and cost - 1 or nil
end

function witness:modify_targets(ctx, targets, use)
  return use.ability == "flurry" and #targets == 2 and { targets[2], targets[1] } or nil
end

function witness:modify_attack(ctx, roll, hit)
  note(ctx, "attack", hit)
  return roll + 1
end

function witness:modify_defence(ctx, roll, hit)
  return roll - 1
end

function witness:modify_crit_percent(ctx, percent, hit)
  return percent + 10
end

function witness:on_reaction(ctx, hit)
  note(ctx, "reaction", hit)
end

function witness:modify_damage_dealt(ctx, amount, hit)
  return amount * 1.25
end

function witness:modify_damage_taken(ctx, amount, hit)
  return hit.crit and amount / 2 or amount + 0.5
end

function witness:modify_healing_given(ctx, amount, hit)
  return amount + 1
end

function witness:modify_healing_taken(ctx, amount, hit)
  note(ctx, "healing", hit)
  return amount * 0.9
end

function witness:modify_effect_turns(ctx, turns, hit)
  return hit.ability == "long_mend" and turns + 1 or nil
end

function witness:on_hit(ctx, hit)
  self.saved.dealt = (self.saved.dealt or 0) + hit.amount
end

function witness:on_damaged(ctx, hit)
  note(ctx, "damaged", hit)
  if hit.attacker and hit.attacker ~= self.owner and math.random(4) == 1 then
    hit.attacker:damage(2, { type = "magical", armour = "true", ignores_dr = true })
  end
end

function witness:on_kill(ctx, hit)
  note(ctx, "kill", hit)
  self.owner:heal(3)
end

function witness:on_death(ctx, hit)
  note(ctx, "death", hit)
  for _, ally in ipairs(ctx:allies()) do
    ally:add_buff("heartened", { stacks = 2, turns = 2 })
  end
end

function witness:modify_move(ctx, to)
  return { x = to.x, y = to.y + 0.25 }
end

function witness:on_event(ctx, event)
  if event.name ~= "turn_started" and event.name ~= "turn_ended" and event.name ~= "hit" then
    ctx:log("heard", event.name, event.amount or event.ability or event.mode or event.attempts or event.omen)
  end
end

function witness:on_battle_end(ctx, result)
  ctx:log("end", result, self.saved.dealt)
end

return witness
