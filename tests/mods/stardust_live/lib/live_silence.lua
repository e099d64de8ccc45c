-- The live game's silence: it may be wasted on a skill that is immune, or silenced already.

---@param skill Behavior
---@param ctx Context
---@return Skill? picked
return function(skill, ctx)
  local targets = {}
  for _, target in ipairs(ctx:skills(skill.enemy_side)) do
    if not target.protected then
      targets[#targets + 1] = target
    end
  end
  local picked = ctx:pick(targets)
  if picked then
    ctx:suppress(skill.enemy_side, picked)
  end
  return picked
end
