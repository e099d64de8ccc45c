-- What scenarios can do to the deck of a run, and ask of it.

local run = require("run")

---@class deck_actions: Behavior
local deck_actions = { actions = {}, functions = {} }

--- `action deck.upgrade who=climber card=cut`
---@param ctx Context
---@param given { who: string, card: string }
deck_actions.actions["deck.upgrade"] = function(ctx, given)
  run.upgrade(ctx, ctx:entity(given.who), given.card)
end

--- `action deck.set cards=cut,cut,brace` replaces the whole deck.
---@param ctx Context
---@param given { cards: string }
deck_actions.actions["deck.set"] = function(ctx, given)
  local deck = {}
  for position, id in ipairs(string.split(given.cards, ",")) do
    deck[position] = { id = assert(ctx:lookup("ability", id), "there is no card " .. id).Id, rank = 1 }
  end
  ctx.story.deck = deck
end

--- `deck_size(climber)`
---@param ctx Context
---@param who string
---@return integer
function deck_actions.functions.deck_size(ctx, who)
  return #run.deck(ctx, ctx:entity(who))
end

return deck_actions
