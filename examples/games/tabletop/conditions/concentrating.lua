-- Keeps one spell going, until its holder casts another, goes down, or is hurt and fails a save.

---@class concentrating: Behavior
local concentrating = {}

---@param buff string
---@param targets Unit[]
function concentrating:sustain(_, buff, targets)
  self.state = { buff = buff, targets = targets }
end

---@param ctx Context
---@param hit Hit
function concentrating:on_damaged(ctx, hit)
  if self.owner.health > 0 then
    local needed, roll = math.max(10, math.floor(hit.amount / 2)), ctx:roll("1d20 + CON")
    ctx:log("%d against %d", roll, needed)
    if roll >= needed then
      return
    end
  end
  self.owner:remove_buff(self.id)
end

function concentrating:on_remove()
  for _, unit in ipairs(self.state.targets or {}) do
    unit:remove_buff(self.state.buff)
  end
end

return concentrating
