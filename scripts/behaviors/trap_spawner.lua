-- Places a trap at the aim, or at the user's feet, that fires on whoever enters it or starts a turn in it.

local payload = require("payload")

---@class trap_spawner: Behavior
local trap_spawner = {}

trap_spawner.params = payload.with_hit({
  radius = { type = "amount", default = 1, doc = "The trap's radius in metres." },
  range = { type = "amount", default = 10, doc = "Metres from the user that it may be placed." },
  triggers = { type = "amount", default = 1, doc = "Times that it fires before it is spent." },
  lifetime_in_ms = { type = "amount?", doc = "Milliseconds that it waits. Without this, the whole fight." },
  catches = { type = "enemy|ally|either", default = "enemy", doc = "Whom it fires on." },
}, "physical")

trap_spawner.targeting = { targets = "others", team = "enemy", range = "range", point = true }

---@param ctx Context
function trap_spawner:on_use(ctx)
  local settings = self.value
  ctx:place_area({
    at = ctx.aim,
    radius = settings.radius,
    team = settings.catches,
    ms = settings.lifetime_in_ms,
    triggers = settings.triggers,
  })
end

---@param ctx Context
---@param unit Unit
function trap_spawner:on_enter(ctx, unit)
  payload.deliver(self, ctx, unit)
end

return trap_spawner
