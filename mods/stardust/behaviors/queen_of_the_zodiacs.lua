local line = require("line")
local zodiac = require("zodiac")

local SIGNS = {
  "Rat", "Ox", "Tiger", "Rabbit", "Dragon", "Snake", "Horse", "Sheep", "Monkey", "Rooster", "Dog", "Pig",
}

---@class queen_of_the_zodiacs: ZodiacSkill
local queen_of_the_zodiacs = {}

queen_of_the_zodiacs.silence = require("silence").random_enemy

---@param ctx Context
function queen_of_the_zodiacs:on_battle_start(ctx)
  zodiac.draw(self, ctx, SIGNS)
end

---@param ctx Context
function queen_of_the_zodiacs:on_post_power_calculation(ctx)
  local sign = self.state.sign
  if sign == "Sheep" then
    self.owner:set_power(line.highest(ctx:enemies(), line.power).power)
  elseif sign == "Dog" then
    self.owner:set_power(line.highest(ctx:allies(), line.power).power)
  elseif sign == "Monkey" then
    local other = ctx:pick(line.with_power(ctx:enemies()))
    if other then
      line.swap(self.owner, other)
    end
  end
end

---@param ctx Context
---@param result Result
---@return Verdict?
function queen_of_the_zodiacs:on_battle_end(ctx, result)
  return result == "LOSS" and self.state.sign == "Snake" and "DRAW" or nil
end

return queen_of_the_zodiacs
