-- Silences that choose their target, and so must pass over protected skills.
local silence = {}

---Those of `skills` that are not protected, immune or silenced already.
---@param skills Skill[]
---@return Skill[]
function silence.targets(skills)
  local found = {}
  for _, skill in ipairs(skills) do
    if not (skill.protected or skill.immune or skill.suppressed) then
      found[#found + 1] = skill
    end
  end
  return found
end

---Has `skill` silence one of its enemies' skills.
---@param skill Behavior
---@param ctx Context
---@return Skill? silenced
function silence.random_enemy(skill, ctx)
  local side = skill.enemy_side
  local target = ctx:pick(ctx:silenceable(side))
  if target then
    ctx:suppress(side, target)
  end
  return target
end

---How many of a side's skills are silenced.
---@param ctx Context
---@param side Side
---@return integer
function silence.count(ctx, side)
  local count = 0
  for _, skill in ipairs(ctx:skills(side)) do
    count = count + (skill.suppressed and 1 or 0)
  end
  return count
end

return silence
