-- Changes what the default policy is asked, what it keeps and what it answers.
local picky = extend("default_policy")

function picky:choose(ctx, decision)
  local options = {}
  for _, option in ipairs(decision.options) do
    if option.cost <= 3 then
      options[#options + 1] = option
    end
  end
  -- The default policy keeps the rounds in which it gave support. Every third round, this one forgets them.
  if ctx.round % 3 == 0 and self.state.used then
    self.state.used = nil
    self.state.supported = nil
  end
  local asked = { options = options, movement = decision.movement / 2, threat = decision.threat }
  local choice = picky.super.choose(self, ctx, asked)
  if choice and choice.move then
    return self.state.moved_in ~= ctx.round and picky.step(self, ctx, choice.move) or nil
  end
  if choice and choice.targets and choice.targets[1] and choice.targets[1].health < 5 and ctx.round % 2 == 0 then
    return { sneak = not self.owner.sneaking or nil }
  end
  return choice
end

function picky:step(ctx, to)
  self.state.moved_in = ctx.round
  return { move = { x = to.x, y = to.y } }
end

return picky
