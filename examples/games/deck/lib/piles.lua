-- The four piles of a fight. They are plain data, which the rules keep in `self.state`.

---@class Card
---@field id string
---@field rank integer

---@class Piles
---@field draw Card[] In no order. A card is picked as it is drawn, so no save or look ahead can tell which is next.
---@field hand Card[]
---@field discard Card[]
---@field exhaust Card[]

local piles = {}

local LARGEST_HAND = 10

---@param deck Card[]
---@return Piles
function piles.deal(deck)
  local copies = {}
  for position, card in ipairs(deck) do
    copies[position] = table.clone(card)
  end
  return { draw = copies, hand = {}, discard = {}, exhaust = {} }
end

--- When the draw pile runs out, the discards become the new one.
---@param all Piles
---@param count integer
function piles.draw(all, count)
  for _ = 1, math.min(count, LARGEST_HAND - #all.hand) do
    if #all.draw == 0 then
      all.draw, all.discard = all.discard, {}
    end
    if #all.draw > 0 then
      table.insert(all.hand, table.remove(all.draw, math.random(#all.draw)))
    end
  end
end

---@param all Piles
---@param position integer
function piles.discard(all, position)
  all.discard[#all.discard + 1] = table.remove(all.hand, position)
end

---@param ctx Context
---@param card Card
---@return string
function piles.name(ctx, card)
  return ctx:lookup("ability", card.id).Name .. (card.rank > 1 and "+" or "")
end

---@param ctx Context
---@param all Piles
function piles.show(ctx, all)
  local names = {}
  for position, card in ipairs(all.hand) do
    names[position] = piles.name(ctx, card)
  end
  ctx:show("Hand", names)
  ctx:show("Draw", #all.draw)
  ctx:show("Discard", #all.discard)
  ctx:show("Exhaust", #all.exhaust > 0 and #all.exhaust or nil)
end

return piles
