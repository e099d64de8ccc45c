local line = require("line")

---@class gravity_well: Behavior
local gravity_well = {}

---@param ctx Context
function gravity_well:on_post_power_calculation(ctx)
  local enemies = ctx:standing(self.enemy_side)
  local average = line.total(enemies, line.power) / #enemies
  for _, enemy in ipairs(enemies) do
    if enemy.power > average then
      enemy:set_power(average)
    end
  end
end

return gravity_well
