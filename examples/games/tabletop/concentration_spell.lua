-- Puts a buff on its targets for as long as its caster concentrates.

---@class concentration_spell: Behavior
local concentration_spell = {}

concentration_spell.value_type = "buff"

---@param targets Unit[]
function concentration_spell:on_use(_, targets)
  local caster = self.owner
  caster:remove_buff("concentrating")
  caster:add_buff("concentrating")
  caster:call("sustain", self.value, targets)
  for _, unit in ipairs(targets) do
    unit:add_buff(self.value)
  end
end

return concentration_spell
