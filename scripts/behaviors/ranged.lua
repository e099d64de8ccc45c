-- Fires projectiles, dealt out among the targets in turn. None is wasted on a unit that has fallen.

local payload = require("payload")

---@class ranged: Behavior
local ranged = {}

ranged.params = payload.with_hit({
  damage = { type = "formula", doc = "What each projectile deals." },
  projectiles = { type = "amount", default = 1, aliases = { "count" }, doc = "Shots, and the most targets." },
  range = { type = "amount?", doc = "Metres that it reaches. Without this, any distance." },
}, "ranged")

ranged.targeting = { targets = "others", team = "enemy", range = "range", count = "projectiles" }

---@param ctx Context
---@param targets Unit[]
function ranged:on_use(ctx, targets)
  local left = self.value.projectiles
  repeat
    local before = left
    for _, unit in ipairs(targets) do
      if left >= 1 and unit.alive then
        payload.deliver(self, ctx, unit)
        left = left - 1
      end
    end
  until left == before
end

return ranged
