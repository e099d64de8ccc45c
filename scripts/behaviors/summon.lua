-- Adds a character to the user's side, at the aim or in front of the user.

local payload = require("payload")

---@class summon: Behavior
local summon = {}

summon.params = payload.with_duration({
  character = { type = "character", aliases = { "summon" }, doc = "Who is summoned." },
  damage = { type = "formula?", aliases = { "health" }, doc = "Its health, in place of the character's." },
  count = { type = "amount", default = 1, aliases = { "max_count" }, doc = "The most at once; the oldest makes way." },
  range = { type = "amount", default = 5, doc = "Metres from the user that it may appear." },
}, "it stays. Without this, the whole fight.")

summon.targeting = { targets = "self", range = "range", point = true, amount = "other" }

---@param ctx Context
function summon:on_use(ctx)
  payload.call_unit(self, ctx, false)
end

return summon
