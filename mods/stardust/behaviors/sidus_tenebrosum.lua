local line = require("line")

---@class sidus_tenebrosum: Behavior
local sidus_tenebrosum = {}

---@param ctx Context
function sidus_tenebrosum:on_post_power_calculation(ctx)
  local acted = 0
  for _, unit in ipairs(line.everyone(ctx)) do
    for _, skill in ipairs(unit.skills) do
      if skill.fired and skill.id ~= self.id then
        acted = acted + 1
      end
    end
  end
  line.raise(self.owner, self.owner.power * (1 + self.value * acted))
end

return sidus_tenebrosum
