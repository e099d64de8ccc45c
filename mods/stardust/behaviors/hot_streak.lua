---@class hot_streak: Behavior
local hot_streak = {}

---@param ctx Context
---@return number?
function hot_streak:get_power_modifier(ctx)
  local value, wins = self.value, 0
  while wins < value.max_wins and ctx:chance(value.chance) do
    wins = wins + 1
  end
  return 1 + value.bonus * wins
end

return hot_streak
