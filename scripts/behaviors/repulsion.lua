-- Pushes the enemies around the user away. They meet the traps on their way.

local payload = require("payload")

---@class repulsion: Behavior
local repulsion = {}

repulsion.params = payload.with_hit({
  radius = { type = "amount", default = 3, doc = "Metres around the user that it reaches." },
  distance = { type = "number", default = 4, aliases = { "force" }, doc = "Metres pushed; below 0 it pulls." },
}, "physical")

repulsion.targeting = { targets = "all_enemies", team = "enemy", range = "radius" }

---@param ctx Context
---@param targets Unit[]
function repulsion:on_use(ctx, targets)
  for _, unit in ipairs(targets) do
    payload.deliver(self, ctx, unit)
    unit:push(self.owner, self.value.distance)
  end
end

return repulsion
