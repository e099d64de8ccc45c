-- Gives energy for every so many cards.

---@class tally_stone: Behavior
local tally_stone = {}

tally_stone.value_type = "integer"

function tally_stone:on_battle_start()
  self.owner:show(self.name, self.saved.count or 0)
end

---@param ctx Context
function tally_stone:on_card_played(ctx)
  self.saved.count = ((self.saved.count or 0) + 1) % self.value
  self.owner:show(self.name, self.saved.count)
  if self.saved.count == 0 then
    ctx:log("it grows warm")
    self.owner:restore("Energy", 1)
  end
end

return tally_stone
