local line = require("line")

---@class blood_pact: Behavior
local blood_pact = {}

---@param ctx Context
function blood_pact:on_battle_start(ctx)
  local donor = line.lowest(line.without(ctx:standing(self.side), self.owner), line.base)
  if donor then
    donor:multiply(1 - self.value.cost)
    self.owner:add_flat(line.base(donor) * self.value.bonus)
  end
end

return blood_pact
