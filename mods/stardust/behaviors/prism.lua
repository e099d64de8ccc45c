local line = require("line")

---@class prism: Behavior
local prism = {}

---@param ctx Context
function prism:on_battle_start(ctx)
  local seen, rarities = {}, 0
  for _, skill in ipairs(ctx:skills(self.side)) do
    if not seen[skill.rarity] then
      seen[skill.rarity], rarities = true, rarities + 1
    end
  end
  line.multiply(ctx:allies(), 1 + self.value * rarities)
end

return prism
