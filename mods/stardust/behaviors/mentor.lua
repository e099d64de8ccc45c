local line = require("line")

---@class mentor: Behavior
local mentor = {}

---@param ctx Context
function mentor:on_battle_start(ctx)
  local pupil = line.lowest(line.without(ctx:standing(self.side), self.owner), line.base)
  if pupil then
    pupil:add_flat(line.base(self.owner) * self.value)
  end
end

return mentor
