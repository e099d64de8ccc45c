-- Puts a buff on each target. Applied again, it adds its turns.

local payload = require("payload")

---@class effect_applicator: Behavior
local effect_applicator = {}

effect_applicator.params = payload.with_hit({
  effect = { type = "buff", aliases = { "buff" }, doc = "The buff." },
  team = { type = "either|ally|enemy?", doc = "Whom it may be used on. Without this, anyone." },
  range = { type = "amount?", doc = "Metres to the target. Without this, any distance." },
}, "magical")

effect_applicator.targeting = { range = "range" }

---@param ctx Context
---@param targets Unit[]
function effect_applicator:on_use(ctx, targets)
  for _, unit in ipairs(targets) do
    payload.deliver(self, ctx, unit)
  end
end

return effect_applicator
