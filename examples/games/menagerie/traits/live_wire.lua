-- May paralyse whoever touches it.

---@class live_wire: Behavior
local live_wire = {}

---@param ctx Context
---@param attacker Unit
function live_wire:on_contact(ctx, attacker)
  if ctx:chance(self.value) then
    attacker:add_buff("paralysis")
  end
end

return live_wire
