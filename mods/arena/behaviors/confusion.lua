-- Sometimes turns an ability on someone else who is about as near: a friend, a foe or the holder itself.

---@class confusion: Behavior
local confusion = {}

---@param ctx Context
---@param targets Unit[]
---@return Unit[]?
function confusion:modify_targets(ctx, targets)
  local me, meant = self.owner, targets[1]
  if not meant or meant == me or not ctx:chance(self.value) then
    return nil
  end
  local named, others = {}, {}
  for _, unit in ipairs(targets) do
    named[unit] = true
  end
  for _, team in ipairs({ ctx:allies(), ctx:enemies() }) do
    for _, unit in ipairs(team) do
      if not named[unit] and me:distance_to(unit) <= me:distance_to(meant) + 1 then
        others[#others + 1] = unit
      end
    end
  end
  local victim = ctx:pick(others) or me
  ctx:log("%s is confused, and turns on %s", me, victim)
  return { victim }
end

return confusion
