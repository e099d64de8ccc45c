-- Hits everyone along a line from the user, nearest first.

local payload = require("payload")

---@class laser: Behavior
local laser = {}

laser.params = payload.with_hit({
  damage = { type = "formula", doc = "What it deals to each unit, rolled for each." },
  range = { type = "amount", default = 20, aliases = { "length" }, doc = "The beam's length in metres." },
  width = { type = "amount", default = 1, doc = "The beam's width in metres." },
  team = { type = "enemy|either", default = "enemy", doc = "Whom it hits; `either` burns allies too." },
}, "magical")

laser.targeting = { targets = "others", range = "range", direction = true }

---@param ctx Context
function laser:on_use(ctx)
  local settings = self.value
  local beam = { shape = "line", radius = settings.range, spread = settings.width, team = settings.team }
  for _, unit in ipairs(ctx:units_in(beam)) do
    if unit ~= self.owner then
      payload.deliver(self, ctx, unit)
    end
  end
end

return laser
