-- The rules. The hero draws a hand and plays cards while energy lasts. Then each enemy does what it has shown it would.

local piles = require("piles")
local run = require("run")

---@class deck: Behavior
local rules = extend("default_rules")

local REWARDS_OFFERED = 3

---@param ctx Context
---@return Unit
local function hero(ctx)
  return ctx:standing("attacker")[1]
end

---@param attacker Unit
---@param target Unit
---@param amount number
---@return number
local function blow(attacker, target, amount)
  return math.floor(target:call("modify_blow_taken", attacker:call("modify_blow_dealt", amount)))
end

---@param ctx Context
---@param enemy Unit
---@return table
local function intent(ctx, enemy)
  local pattern = enemy.definition.Pattern
  return ctx:lookup("ability", pattern[(ctx.round - 1) % #pattern + 1])
end

---@param ctx Context
local function show_intents(ctx)
  for _, enemy in ipairs(ctx:standing("defender")) do
    local move = intent(ctx, enemy)
    local damage = move.Damage and " " .. blow(enemy, hero(ctx), ctx:roll(move.Damage)) or ""
    enemy:show("Intent", move.Name .. damage)
  end
end

--- A card that the hero has as an ability joins the deck for the fight. A relic gives one so, as does `balance`.
---@param ctx Context
function rules:on_battle_start(ctx)
  self.state.piles = piles.deal(run.deck(ctx, hero(ctx)))
  local cards = ctx:list("ability", "card")
  for _, id in ipairs(hero(ctx).abilities) do
    if table.find(cards, id) then
      table.insert(self.state.piles.draw, { id = id, rank = 1 })
    end
  end
end

---@param ctx Context
---@param unit Unit
function rules:play_turn(ctx, unit)
  if unit == hero(ctx) then
    piles.draw(self.state.piles, self.value.Draw)
    ctx:queue("offer_hand")
  else
    unit:use(intent(ctx, unit).Id)
  end
end

---@param ctx Context
function rules:offer_hand(ctx)
  local options = {}
  for position, card in ipairs(self.state.piles.hand) do
    options[position] = { ability = card.id, rank = card.rank, label = piles.name(ctx, card) }
  end
  show_intents(ctx)
  piles.show(ctx, self.state.piles)
  local prompt = "Play a card, or pass to end the turn"
  ctx:ask({ unit = hero(ctx), prompt = prompt, options = options, pass = true }, "play_card")
end

---@param ctx Context
---@param answer Answer
function rules:play_card(ctx, answer)
  local all = self.state.piles
  if answer.passed then
    while #all.hand > 0 do
      piles.discard(all, 1)
    end
    return
  end
  answer.unit:use(answer.ability, answer)
  ctx:queue("put_away", table.remove(all.hand, answer.number))
  ctx:queue("offer_hand")
end

--- A card is in no pile while it acts, so it cannot draw itself.
---@param ctx Context
---@param card Card
function rules:put_away(ctx, card)
  local all, definition = self.state.piles, ctx:lookup("ability", card.id)
  piles.draw(all, definition.Draws)
  table.insert(definition.Exhausts and all.exhaust or all.discard, card)
  hero(ctx):call("on_card_played", card.id)
end

---@param ctx Context
---@param hit Hit
---@return number?
function rules:roll_damage(ctx, hit)
  local amount = rules.super.roll_damage(self, ctx, hit)
  return amount and amount > 0 and blow(self.owner, hit.target, amount) or nil
end

--- A win is not decided until a reward has been offered.
---@param ctx Context
---@return Result?
function rules:decide_winner(ctx)
  local result = rules.super.decide_winner(self, ctx)
  if result ~= "WIN" or self.state.is_rewarded then
    return result
  end
  self.state.is_rewarded = true
  local cards, options = ctx:list("ability", "card.reward"), {}
  while #options < REWARDS_OFFERED and #cards > 0 do
    local card = ctx:lookup("ability", table.remove(cards, math.random(#cards)))
    table.insert(options, { label = card.Name, text = card.Description, value = card.Id })
  end
  ctx:ask({ unit = hero(ctx), prompt = "Take a card", options = options, pass = true }, "take_reward")
end

---@param ctx Context
---@param answer Answer
function rules:take_reward(ctx, answer)
  if not answer.passed then
    run.add(ctx, answer.unit, answer.value)
    ctx:log("%s joins the deck", answer.label)
  end
end

-- What cards and relics can ask of the rules.

---@param ctx Context
---@param count integer
function rules:draw_cards(ctx, count)
  piles.draw(self.state.piles, count)
  piles.show(ctx, self.state.piles)
end

---@param ctx Context
---@return Offer[]
function rules:list_hand(ctx)
  local options = {}
  for position, card in ipairs(self.state.piles.hand) do
    options[position] = { label = piles.name(ctx, card) }
  end
  piles.show(ctx, self.state.piles)
  return options
end

---@param ctx Context
---@param position integer
function rules:discard_card(ctx, position)
  ctx:log("%s is discarded", piles.name(ctx, self.state.piles.hand[position]))
  piles.discard(self.state.piles, position)
end

---@param ctx Context
---@param position integer
function rules:upgrade_card(ctx, position)
  local card = self.state.piles.hand[position]
  ctx:log("%s is upgraded", piles.name(ctx, card))
  card.rank = 2
end

--- When nobody plays the hero: the dearest card, on the foe with the least health.
---@param decision Decision
---@return Choice?
function rules:choose(_, decision)
  local best = decision.options[1]
  if not best then
    return nil
  end
  for _, option in ipairs(decision.options) do
    best = option.cost > best.cost and option or best
  end
  table.sort(best.targets, function(a, b)
    return a.health < b.health
  end)
  return { option = best.number, target = best.targets[1] }
end

return rules
