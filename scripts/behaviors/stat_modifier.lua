-- Changes an attribute of each target for a time.

local payload = require("payload")

local DEFAULT_TURNS = 3

---@class stat_modifier: Behavior
local stat_modifier = {}

stat_modifier.params = payload.with_duration({
  stat = { type = "stat", aliases = { "attribute" }, doc = "The attribute." },
  damage = { type = "formula", aliases = { "amount", "value" }, doc = "The change; below 0 it is a debuff." },
  op = { type = "+|%|=", default = "+", doc = "`+` adds, `%` adds a share (0.5 is +50%), `=` sets." },
  team = { type = "either|ally|enemy?", doc = "Whom it may be used on. Without this, anyone." },
  range = { type = "amount?", doc = "Metres to the target. Without this, any distance." },
}, "the change lasts. Without this, 3.")

stat_modifier.targeting = { range = "range", amount = "other" }

---@param ctx Context
---@param targets Unit[]
function stat_modifier:on_use(ctx, targets)
  local settings = self.value
  local ms = settings.duration_in_ms
  local options = { op = settings.op, ms = ms, turns = not ms and (settings.turns or DEFAULT_TURNS) or nil }
  for _, unit in ipairs(targets) do
    if payload.takes_effects(ctx, self.owner, unit) then
      unit:modify(settings.stat, ctx:roll(settings.damage, unit), options)
    end
  end
end

return stat_modifier
