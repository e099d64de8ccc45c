local line = require("line")

---@class runaway: Behavior
local runaway = {}

runaway.value_type = { keys = { flees = "skill", floor = "number" } }

---@param ctx Context
function runaway:on_battle_start(ctx)
  local owner, flees = self.owner, self.value.flees
  local allies = line.without(ctx:allies(), owner)
  if line.holder_of(allies, flees) and not line.holder_of(line.beside(allies, owner), flees) then
    ctx.flags[line.flag("escaped", owner)] = true
    ctx:log("slips away from the sacrifice")
  end
end

---@param ctx Context
function runaway:on_post_power_calculation(ctx)
  line.raise(self.owner, line.base(self.owner) * self.value.floor)
end

return runaway
