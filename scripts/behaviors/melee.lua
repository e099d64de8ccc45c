-- Hits a target within reach, or with an arc every enemy in front of the user.

local payload = require("payload")

---@class melee: Behavior
local melee = {}

melee.params = payload.with_hit({
  damage = { type = "formula", doc = "What it deals to each unit, rolled for each." },
  reach = { type = "amount", default = 2, aliases = { "range" }, doc = "Metres that it reaches." },
  arc = { type = "amount?", doc = "Degrees that the swing covers; 360 is all around." },
}, "physical")

melee.targeting = { targets = "others", team = "enemy", range = "reach", direction = "arc" }

---@param ctx Context
---@param targets Unit[]
function melee:on_use(ctx, targets)
  local settings = self.value
  if settings.arc then
    targets = ctx:units_in({ shape = "cone", radius = settings.reach, spread = settings.arc, team = "enemy" })
  end
  for _, unit in ipairs(targets) do
    payload.deliver(self, ctx, unit)
  end
end

return melee
