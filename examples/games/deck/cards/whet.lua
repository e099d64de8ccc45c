-- Asks which card of the hand to upgrade.

---@class whet: Behavior
local whet = {}

---@param ctx Context
function whet:on_use(ctx)
  local hand = self.owner:call("list_hand")
  if #hand > 0 then
    ctx:ask({ unit = self.owner, prompt = "Upgrade a card", options = hand }, "upgrade")
  end
end

---@param answer Answer
function whet:upgrade(_, answer)
  self.owner:call("upgrade_card", answer.number)
end

return whet
