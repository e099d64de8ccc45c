-- Strikes back, more often with each rank.

---@class riposte: Behavior
local riposte = {}

---@param ctx Context
---@param hit Hit
function riposte:on_damaged(ctx, hit)
  if hit.ability and hit.attacker and self.owner.alive and ctx:chance(self.value) then
    ctx:log("a riposte")
    self.owner:use("strike", { target = hit.attacker, free = true })
  end
end

return riposte
