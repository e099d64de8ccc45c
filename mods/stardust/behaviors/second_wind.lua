---@class second_wind: Behavior
local second_wind = {}

---@param ctx Context
---@return number?
function second_wind:get_power_modifier(ctx)
  return self.memory.used and 1 + self.value or 1
end

---@param ctx Context
---@param result Result
---@return Verdict?
function second_wind:on_battle_end(ctx, result)
  if result ~= "LOSS" or self.memory.used then
    return nil
  end
  self.memory.used = true
  return "RETRY"
end

return second_wind
