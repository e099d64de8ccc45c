local zodiac = require("zodiac")

local SIGNS = { "Ox", "Tiger", "Rabbit", "Rooster", "Pig", "Horse" }

---@class entwined_souls: Behavior
local entwined_souls = {}

---@param ctx Context
function entwined_souls:on_battle_start(ctx)
  if ctx:ally(self.value.partner) then
    zodiac.draw(self, ctx, SIGNS)
  end
end

return entwined_souls
