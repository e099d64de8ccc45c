-- What the built-in behaviours share: the settings for damage, an effect and a duration, and delivering them.

local payload = {}

---Adds `turns` and `duration_in_ms` to a behaviour's settings.
---@param params table<string, any>
---@param what string What lasts that long, and what happens without either.
---@return table<string, any>
function payload.with_duration(params, what)
  params.turns = { type = "amount?", aliases = { "rounds" }, doc = "Turns that " .. what }
  params.duration_in_ms = { type = "amount?", aliases = { "duration_ms" }, doc = "In place of `turns`: milliseconds." }
  return params
end

---Adds `damage`, `damage_type`, `effect` and `stacks`, and the effect's duration, to a behaviour's settings.
---@param params table<string, any>
---@param damage_type string The default.
---@return table<string, any>
function payload.with_hit(params, damage_type)
  params.damage = params.damage or { type = "formula?", doc = "What it deals to each unit, rolled for each." }
  params.damage_type = { type = "damage_type", default = damage_type, doc = "A type of the ruleset, or `none`." }
  params.effect = params.effect or { type = "buff?", aliases = { "buff" }, doc = "A buff that it puts on each unit." }
  params.stacks = { type = "amount", default = 1, doc = "Stacks of the effect." }
  return payload.with_duration(params, "the effect lasts. Without this, the buff's own duration.")
end

---The duration that the settings give, in milliseconds.
---@param ctx Context
---@param settings table<string, any>
---@return number?
function payload.duration(ctx, settings)
  return settings.duration_in_ms or settings.turns and settings.turns * ctx.rules.round_ms
end

---Whether a unit can be given an effect. An attack from hiding puts none on enemies.
---@param ctx Context
---@param user Unit
---@param unit Unit
---@return boolean
function payload.takes_effects(ctx, user, unit)
  return unit.alive and not (ctx.sneak_attack and unit.side ~= user.side)
end

---Deals the damage and applies the effect that a behaviour's settings describe.
---@param behavior Behavior
---@param ctx Context
---@param unit Unit
function payload.deliver(behavior, ctx, unit)
  local settings = behavior.value
  if settings.damage then
    unit:damage(ctx:roll(settings.damage, unit), settings.damage_type)
  end
  if settings.effect and payload.takes_effects(ctx, behavior.owner, unit) then
    local ms = settings.duration_in_ms
    local turns = not ms and settings.turns or nil
    unit:add_buff(settings.effect, { stacks = settings.stacks, turns = turns, ms = ms, extend = true })
  end
end

---Makes room for one more unit among those that a behaviour has called, by dismissing the oldest, and calls it.
---@param behavior Behavior
---@param ctx Context
---@param decoy boolean
function payload.call_unit(behavior, ctx, decoy)
  local settings, called = behavior.value, {}
  for _, unit in ipairs(behavior.state.called or {}) do
    if unit.alive then
      called[#called + 1] = unit
    end
  end
  while #called >= math.max(1, settings.count) do
    table.remove(called, 1):dismiss()
  end
  called[#called + 1] = ctx:summon(settings.character, {
    at = ctx.aim,
    ms = payload.duration(ctx, settings),
    health = settings.damage and math.max(1, math.floor(ctx:roll(settings.damage))),
    decoy = decoy,
  })
  behavior.state.called = called
end

return payload
