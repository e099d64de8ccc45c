-- Asks for one more attempt, however the first went, and turns a second loss into a draw.
local do_over = {}

function do_over:on_battle_start(ctx)
  ctx:log("attempt", ctx.attempt, self.memory.first, self.state.began, self.owner.health)
  self.state.began = true
  if self.memory.first == "LOSS" then
    self.owner:add_buff("fortify", { turns = 3 })
    self.owner:add_skill("cornered")
  end
end

function do_over:on_battle_end(ctx, result)
  if not self.memory.first then
    self.memory.first = result
    return "RETRY"
  end
  return result == "LOSS" and "DRAW" or nil
end

return do_over
