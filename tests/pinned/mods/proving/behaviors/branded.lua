-- Counts its ticks, and bursts for that many when it ends.
local branded = {}

function branded:on_apply(ctx)
  self.state.ticks = 0
  ctx:log("branded by", self.caster, self.stacks)
end

function branded:on_tick(ctx)
  self.state.ticks = (self.state.ticks or 0) + self.stacks
end

function branded:on_remove(ctx)
  self.owner:damage((self.state.ticks or 0) * self.value.burst, "magical")
end

return branded
