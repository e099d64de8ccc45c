---@class wild_card: Behavior
local wild_card = {}

wild_card.value_type = "skill[]"

---@param ctx Context
function wild_card:on_battle_start(ctx)
  self.owner:add_skill(ctx:pick(self.value))
end

return wild_card
