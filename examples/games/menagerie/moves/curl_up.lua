-- Each success in a row makes the next three times less likely.

---@class curl_up: Behavior
local curl_up = {}

---@param ctx Context
---@param targets Unit[]
function curl_up:on_use(ctx, targets)
  local streak = self.state.round == ctx.round - 1 and self.state.streak or 0
  if targets[1] and ctx:chance(3 ^ -math.min(streak, 6)) then
    self.state = { round = ctx.round, streak = streak + 1 }
    self.owner:add_buff("curled_up")
  else
    ctx:log("it fails")
  end
end

return curl_up
