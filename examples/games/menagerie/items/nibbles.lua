-- Heals a little each round.

---@class nibbles: Behavior
local nibbles = {}

function nibbles:on_recover()
  local unit = self.owner
  if unit.health < unit.max_health then
    unit:heal(math.floor(unit.max_health / 16))
  end
end

return nibbles
