-- The deck of a run, which is kept in the story's flags and so lasts from fight to fight.

local run = {}

--- The hero's deck. Until the run has changed it, that is the character's `Deck`.
---@param ctx Context
---@param hero Unit
---@return Card[]
function run.deck(ctx, hero)
  if ctx.story.deck then
    return ctx.story.deck
  end
  local deck = {}
  for position, id in ipairs(hero.definition.Deck) do
    deck[position] = { id = id, rank = 1 }
  end
  return deck
end

---@param ctx Context
---@param hero Unit
---@param id string
function run.add(ctx, hero, id)
  local deck = run.deck(ctx, hero)
  table.insert(deck, { id = id, rank = 1 })
  ctx.story.deck = deck
end

--- Upgrades one copy.
---@param ctx Context
---@param hero Unit
---@param id string
function run.upgrade(ctx, hero, id)
  local deck = run.deck(ctx, hero)
  for _, card in ipairs(deck) do
    if card.id == id and card.rank == 1 then
      card.rank = 2
      break
    end
  end
  ctx.story.deck = deck
end

return run
