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

---@param ctx Context
---@param side Side
---@return Skill? silenced
function silence.at_random(ctx, side)
  local skill = ctx:pick(silence.targets(ctx:skills(side)))
  if skill then
    ctx:suppress(side, skill)
  end
  return skill
end

return silence
