local line = require("line")

---@class martyr: Behavior
local martyr = {}

---@param ctx Context
function martyr:on_battle_start(ctx)
  local others = line.without(ctx:standing(self.side), self.owner)
  if #others > 0 and not self.owner.eliminated then
    self.owner:eliminate()
    line.multiply(others, 1 + self.value)
  end
end

return martyr
