---@class reflections: Behavior
local reflections = {}

---@param ctx Context
---@return number?
function reflections:get_power_modifier(ctx)
  return 1 + self.value.bonus + self.value.per_dupe * self.owner:stat("DupeLevel")
end

return reflections
