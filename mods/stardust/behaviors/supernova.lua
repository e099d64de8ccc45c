local line = require("line")

---@class supernova: Behavior
local supernova = {}

---@param ctx Context
function supernova:on_post_power_calculation(ctx)
  local enemies, blast = line.with_power(ctx:enemies()), self.owner.power * self.value
  local total = line.total(enemies, line.power)
  if blast > 0 and total > 0 then
    self.owner:eliminate()
    for _, enemy in ipairs(enemies) do
      enemy:set_power(enemy.power * math.max(0, 1 - blast / total))
    end
  end
end

return supernova
