-- Death saves: three of 10 or more and the hero is stable, three below and the hero is dead.

---@class dying: Behavior
local dying = {}

local ENOUGH = 3

---@param saves integer
---@param failures integer
function dying:mark(saves, failures)
  local state = self.state
  state.saves, state.failures = (state.saves or 0) + saves, (state.failures or 0) + failures
  local tally = state.saves .. " made, " .. state.failures .. " failed"
  self.owner:show("Death saves", state.saves >= ENOUGH and "stable" or tally)
  if state.failures >= ENOUGH then
    self.owner:kill()
  end
end

--- A natural 20 raises the hero, and a 1 counts twice.
---@param ctx Context
function dying:on_turn_start(ctx)
  if (self.state.saves or 0) >= ENOUGH then
    return
  end
  local roll = ctx:roll("1d20")
  ctx:log("a death save of %d", roll)
  if roll == 20 then
    self.owner:revive(1)
  else
    self:mark(roll >= 10 and 1 or 0, roll == 1 and 2 or roll < 10 and 1 or 0)
  end
end

--- Any blow but the one that brought the hero down is a failure, and a crit is two.
---@param hit Hit
function dying:on_damaged(_, hit)
  if hit.lost > 0 then
    self:mark(0, 0)
  else
    self.state.saves = self.state.saves % ENOUGH
    self:mark(0, hit.crit and 2 or 1)
  end
end

---@param event Event
function dying:on_event(_, event)
  if event.name == "revived" then
    self.owner:show("Death saves", nil)
    self.owner:remove_buff(self.id)
  end
end

return dying
