-- Ends as its holder's next turn starts.

---@class until_next_turn: Behavior
local until_next_turn = {}

function until_next_turn:on_turn_start()
  self.owner:remove_buff(self.id)
end

return until_next_turn
