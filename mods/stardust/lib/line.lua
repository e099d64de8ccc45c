-- Questions about a line of units, and changes to it. No function alters the list that it is given.
local line = {}

---@param unit Unit
---@return number
function line.base(unit)
  return unit:stat("Power")
end

---From phase 3 on.
---@param unit Unit
---@return number
function line.power(unit)
  return unit.power
end

---@param units Unit[]
---@param test fun(unit: Unit): boolean
---@return Unit[]
function line.where(units, test)
  local found = {}
  for _, unit in ipairs(units) do
    if test(unit) then
      found[#found + 1] = unit
    end
  end
  return found
end

---@param units Unit[]
---@return Unit[]
function line.standing(units)
  return line.where(units, function(unit) return not unit.eliminated end)
end

---@param units Unit[]
---@return Unit[]
function line.fallen(units)
  return line.where(units, function(unit) return unit.eliminated end)
end

---From phase 3 on.
---@param units Unit[]
---@return Unit[]
function line.with_power(units)
  return line.where(units, function(unit) return unit.power > 0 end)
end

---@param units Unit[]
---@param left_out Unit
---@return Unit[]
function line.without(units, left_out)
  return line.where(units, function(unit) return unit ~= left_out end)
end

---The units in the slots on either side of `middle`. An empty slot breaks the line.
---@param units Unit[]
---@param middle Unit
---@return Unit[]
function line.beside(units, middle)
  local slot = middle.slot
  return line.where(units, function(unit) return math.abs(unit.slot - slot) == 1 end)
end

---@param units Unit[]
---@param slot integer
---@return Unit?
function line.at(units, slot)
  return line.where(units, function(unit) return unit.slot == slot end)[1]
end

---@param units Unit[]
---@param skill_id string
---@return Unit? first
function line.holder_of(units, skill_id)
  return line.where(units, function(unit) return unit:has_skill(skill_id) end)[1]
end

---The allies that a skill's `partner` names, other than its holder.
---@param ctx Context
---@param skill Behavior
---@return Unit[]
function line.partners(ctx, skill)
  local owner, partner = skill.owner, skill.value.partner
  local first = ctx:ally(partner)
  return line.where(ctx:allies(), function(unit) return unit ~= owner and (unit == first or unit.id == partner) end)
end

---Allies, then enemies.
---@param ctx Context
---@return Unit[]
function line.everyone(ctx)
  local units = {}
  for _, team in ipairs({ ctx:allies(), ctx:enemies() }) do
    for _, unit in ipairs(team) do
      units[#units + 1] = unit
    end
  end
  return units
end

---The first of equals; nil if there are no units.
---@param units Unit[]
---@param measure fun(unit: Unit): number
---@return Unit
function line.highest(units, measure)
  local best, most = units[1], -math.huge
  for _, unit in ipairs(units) do
    local amount = measure(unit)
    if amount > most then
      best, most = unit, amount
    end
  end
  return best
end

---The first of equals; nil if there are no units.
---@param units Unit[]
---@param measure fun(unit: Unit): number
---@return Unit
function line.lowest(units, measure)
  return line.highest(units, function(unit) return -measure(unit) end)
end

---@param units Unit[]
---@param measure fun(unit: Unit): number
---@return number
function line.total(units, measure)
  local total = 0
  for _, unit in ipairs(units) do
    total = total + measure(unit)
  end
  return total
end

---From phase 3 on.
---@param ctx Context
---@return number own, number enemy
function line.totals(ctx)
  return line.total(ctx:allies(), line.power), line.total(ctx:enemies(), line.power)
end

---@param units Unit[]
---@param factor number
function line.multiply(units, factor)
  for _, unit in ipairs(units) do
    unit:multiply(factor)
  end
end

---Phase 3: lifts a standing unit to `power`, if that is more than it has.
---@param unit Unit
---@param power number
function line.raise(unit, power)
  if power > unit.power and not unit.eliminated then
    unit:set_power(power)
  end
end

---Phase 3.
---@param one Unit
---@param other Unit
function line.swap(one, other)
  local power = one.power
  one:set_power(other.power)
  other:set_power(power)
end

---A key of `ctx.flags` that is about one unit.
---@param name string
---@param unit Unit
---@return string
function line.flag(name, unit)
  return name .. " " .. unit.side .. " " .. unit.slot
end

return line
