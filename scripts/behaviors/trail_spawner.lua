-- For a time, leaves areas along the user's path that fire on whoever enters them or starts a turn in them.

local payload = require("payload")

---@class trail_spawner: Behavior
local trail_spawner = {}

trail_spawner.params = payload.with_hit({
  radius = { type = "amount", default = 1, doc = "The radius of each piece, in metres." },
  trail_in_ms = { type = "amount", default = 3000, doc = "Milliseconds for which the user leaves the trail." },
  lifetime_in_ms = { type = "amount", default = 3000, doc = "Milliseconds that each piece stays." },
  catches = { type = "enemy|ally|either", default = "enemy", doc = "Whom it fires on." },
}, "magical")

trail_spawner.targeting = { targets = "self", amount = "other" }

---@param ctx Context
function trail_spawner:on_use(ctx)
  local settings = self.value
  local piece = { radius = settings.radius, team = settings.catches, ms = settings.lifetime_in_ms }
  ctx:leave_trail(settings.trail_in_ms, piece)
end

---@param ctx Context
---@param unit Unit
function trail_spawner:on_enter(ctx, unit)
  payload.deliver(self, ctx, unit)
end

return trail_spawner
