-- Counts in each of the three stores, so that a log shows which survive what.
local tally = {}

local function count(self, ctx)
  for _, store in ipairs({ self.state, self.memory, self.saved }) do
    store.count = (store.count or 0) + 1
  end
  ctx:log("tally", self.state.count, self.memory.count, self.saved.count, self.state.watched)
  self.state.watched = ctx:pick(ctx:enemies())
end

tally.on_battle_start = count
tally.on_turn_end = count

return tally
