-- {{name}}. Its numbers are the `Value` in {{id}}.json, and .skillforge/lua-api.md lists every hook.

---@class {{id}}_skill: Behavior
local skill = {}

---Gives a factor for the holder's power in a clash.
---@param ctx Context
---@return number
function skill:get_power_modifier(ctx)
  if ctx:chance(self.value.chance) then
    ctx:log("%s calls on %s", self.owner, self.name)
    return 1 + self.value.bonus
  end
  return 1
end

return skill
