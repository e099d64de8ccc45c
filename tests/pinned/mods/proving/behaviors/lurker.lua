-- A character's own policy: it hides now and then, and is otherwise the default one.
local lurker = extend("default_policy")

function lurker:choose(ctx, decision)
  if not decision.threat and not self.owner.sneaking and ctx.round % self.value.hides_every == 1 then
    return { sneak = true }
  end
  return lurker.super.choose(self, ctx, decision)
end

return lurker
