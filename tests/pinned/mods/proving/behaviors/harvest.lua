-- A buff for outside battles, with an action and a function for scenarios.
local harvest = { actions = {}, functions = {} }

function harvest:on_tick(ctx)
  self.saved.sheaves = (self.saved.sheaves or 0) + math.random(3)
  ctx.flags.grain = (ctx.flags.grain or 0) + 1
  ctx:log("sheaves", self.saved.sheaves, ctx.now_ms, ctx.mode, self.side)
end

function harvest:on_event(ctx, event)
  ctx:log("heard", event.name, event.loud)
end

harvest.actions["harvest.feast"] = function(ctx, given)
  ctx:entity(given.who):heal(ctx.flags.grain or 0)
  ctx.flags.grain = 0
  ctx:run("buff.add", { who = given.who, buff = "heartened" })
end

function harvest.functions.plenty(ctx, least)
  return (ctx.flags.grain or 0) >= least
end

return harvest
