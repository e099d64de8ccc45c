-- The signs of the zodiac. Their numbers come from the `Value` of the skill that draws them.
local line = require("line")

---@class ZodiacSkill: Behavior
---@field silence fun(skill: Behavior, ctx: Context): Skill? What the Pig does; an override may replace it.

local zodiac = {}

---@type table<string, fun(skill: ZodiacSkill, ctx: Context)>
local AT_ONCE = {
  Rat = function(skill)
    skill.owner:multiply(1 + skill.value.rat)
  end,
  Ox = function(skill, ctx)
    local enemy = ctx:pick(ctx:enemies())
    if enemy then
      enemy:multiply(1 - skill.value.ox)
    end
  end,
  Tiger = function(skill, ctx)
    line.multiply(ctx:allies(), 1 + skill.value.tiger)
  end,
  Rabbit = function(skill, ctx)
    line.multiply(ctx:enemies(), 1 - skill.value.rabbit)
  end,
  Dragon = function(skill)
    skill.owner:lock_variance(skill.value.dragon)
  end,
  Horse = function(skill, ctx)
    skill.owner:multiply(1 - skill.value.horse_cost)
    local rider = ctx:pick(line.without(ctx:allies(), skill.owner))
    if rider then
      rider:multiply(1 + skill.value.horse)
    end
  end,
  Rooster = function(skill, ctx)
    line.multiply(ctx:allies(), 1 + skill.value.rooster)
    skill.owner:multiply(1 + skill.value.rooster_self)
  end,
  Pig = function(skill, ctx)
    skill:silence(ctx)
  end,
}

---Draws a sign. One that acts in a later phase is left in `skill.state.sign`.
---@param skill ZodiacSkill
---@param ctx Context
---@param signs string[]
function zodiac.draw(skill, ctx, signs)
  local sign = ctx:pick(signs)
  ctx:log("draws the %s", sign)
  local act = AT_ONCE[sign]
  if act then
    act(skill, ctx)
  else
    skill.state.sign = sign
  end
end

return zodiac
