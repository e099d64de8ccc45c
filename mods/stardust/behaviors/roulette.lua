local line = require("line")

---@class roulette: Behavior
local roulette = {}

---@param ctx Context
function roulette:on_battle_start(ctx)
  local loser = ctx:pick(line.without(line.standing(line.everyone(ctx)), self.owner))
  if loser then
    loser:eliminate()
  end
end

return roulette
