-- Draws two, asks which card to discard, and only then gives its block.

---@class sift: Behavior
local sift = {}

---@param ctx Context
function sift:on_use(ctx)
  self.owner:call("draw_cards", 2)
  local hand = self.owner:call("list_hand")
  if #hand > 0 then
    ctx:ask({ unit = self.owner, prompt = "Discard a card", options = hand }, "discard")
  end
  ctx:queue("gain_block")
end

---@param answer Answer
function sift:discard(_, answer)
  self.owner:call("discard_card", answer.number)
end

function sift:gain_block()
  self.owner:restore("Block", self.value)
end

return sift
