-- How a side plays when nobody plays it.

local monster = require("monster")

local trainer = {}

--- What a move is worth beside the others. One without force is worth a middling hit now and then.
---@param ctx Context
---@param user Unit
---@param foe Unit
---@param move table
---@return number
local function worth(ctx, user, foe, move)
  if not move.Force then
    return ctx:random() * 110
  end
  local own_type = monster.is_of(user, move.Element) and 1.5 or 1
  return move.Force * move.Accuracy * own_type * monster.factor(ctx, foe, move.Element)
end

--- Takes the move that is worth most. Where there are only monsters to choose from, nil takes the first.
---@param ctx Context
---@param user Unit
---@param decision Decision
---@return Choice?
function trainer.choose(ctx, user, decision)
  local foe = ctx:enemies()[1]
  local best, most = nil, -1
  for _, option in ipairs(decision.options) do
    local value = option.ability and worth(ctx, user, foe, ctx:lookup("ability", option.ability)) or -1
    if value > most then
      best, most = option, value
    end
  end
  return best and { option = best.number, targets = { best.targets[1] } }
end

return trainer
