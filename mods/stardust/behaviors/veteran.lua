---@class veteran: Behavior
local veteran = {}

---@param ctx Context
---@return number?
function veteran:get_power_modifier(ctx)
  return 1 + self.value.bonus + self.value.per_win * math.min(self.saved.wins or 0, self.value.max_wins)
end

---@param ctx Context
---@param event Event
function veteran:on_event(ctx, event)
  if event.name == "battle_won" then
    self.saved.wins = (self.saved.wins or 0) + 1
  end
end

return veteran
