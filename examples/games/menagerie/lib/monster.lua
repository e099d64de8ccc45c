-- What the rules, the moves and the traits all do to a monster.

local monster = {}

--- The stats that have stages, and the label under which a monster shows each that is not 0.
local STAGE_OF = { Attack = "Attack stage", Speed = "Speed stage" }

--- Multiplies in 4096ths, with halves rounded down.
---@param value number
---@param factor number
---@return number
function monster.scaled(value, factor)
  return math.floor((value * math.floor(factor * 4096) + 2047) / 4096)
end

--- A stat with its stage. A crit takes no heed of a stage that is lowered.
---@param unit Unit
---@param code string
---@param crit boolean?
---@return number
function monster.stat(unit, code, crit)
  local base = unit:stat(code)
  local stage = STAGE_OF[code] and unit:shown(STAGE_OF[code]) or 0
  if stage > 0 then
    return math.floor(base * (2 + stage) / 2)
  elseif stage < 0 and not crit then
    return math.floor(base * 2 / (2 - stage))
  end
  return base
end

---@param ctx Context
---@param unit Unit
---@param code "Attack"|"Speed"
---@param by number
function monster.shift(ctx, unit, code, by)
  local stage = math.clamp((unit:shown(STAGE_OF[code]) or 0) + by, -6, 6)
  unit:show(STAGE_OF[code], stage ~= 0 and stage or nil)
  ctx:log("%s's %s %s", unit, code, by > 0 and "rises" or "falls")
end

---@param unit Unit
function monster.clear_stages(unit)
  unit:show(STAGE_OF.Attack, nil)
  unit:show(STAGE_OF.Speed, nil)
end

--- Takes health outside a move: rounded down, but at least 1.
---@param unit Unit
---@param amount number
---@param label string?
function monster.hurt(unit, amount, label)
  unit:damage(math.max(1, math.floor(amount)), { exact = true, label = label })
end

---@param unit Unit
---@param element string?
---@return boolean
function monster.is_of(unit, element)
  return element ~= nil and table.find(unit.definition.Types, element) ~= nil
end

--- What the type chart and its traits make of an element against a monster.
---@param ctx Context
---@param unit Unit
---@param element string?
---@return number
function monster.factor(ctx, unit, element)
  if not element then
    return 1
  end
  local against = ctx:lookup("element", element).Against
  local types = unit.definition.Types
  local factor = 1
  for index = 1, #types do
    factor = factor * (against[types[index]] or 1)
  end
  return unit:call("modify_type_factor", factor, element)
end

return monster
