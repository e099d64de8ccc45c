-- Places a target that enemies prefer. It takes no turns, and does not keep its side in the fight.

local payload = require("payload")

---@class decoy: Behavior
local decoy = {}

decoy.params = payload.with_duration({
  damage = { type = "formula?", aliases = { "health" }, doc = "Its health. Without this, the character's, or 1." },
  character = { type = "character?", doc = "A character that gives it a name, stats and buffs." },
  count = { type = "amount", default = 1, aliases = { "max_count" }, doc = "The most at once; the oldest makes way." },
  range = { type = "amount", default = 5, doc = "Metres from the user that it may be placed." },
}, "it stays. Without this, the whole fight.")

decoy.targeting = { targets = "self", range = "range", point = true, amount = "other" }

---@param ctx Context
function decoy:on_use(ctx)
  payload.call_unit(self, ctx, true)
end

return decoy
