-- Scales the damage of some elements.

local monster = require("monster")

---@class weather: Behavior
local weather = {}

weather.value_type = "map<element, amount>"

---@param ctx Context
---@param amount number
---@param element string?
---@return number?
function weather:modify_base_damage(ctx, amount, element)
  local factor = element and self.value[element]
  return factor and ctx:explain(self.name, monster.scaled(amount, factor))
end

return weather
