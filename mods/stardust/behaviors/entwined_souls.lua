local zodiac = require("zodiac")

local SIGNS = { "Ox", "Tiger", "Rabbit", "Rooster", "Pig", "Horse" }

---@class entwined_souls: ZodiacSkill
local entwined_souls = {}

entwined_souls.value_type = { keys = { partner = "character" } }
entwined_souls.silence = require("silence").random_enemy

---@param ctx Context
function entwined_souls:on_battle_start(ctx)
  if ctx:ally(self.value.partner) then
    zodiac.draw(self, ctx, SIGNS)
  end
end

return entwined_souls
