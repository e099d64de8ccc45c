-- A twelfth behaviour, in one file: the user jumps back from the nearest enemy, and may slip out of sight.

---@class blink: Behavior
local blink = {}

blink.params = {
  distance = { type = "amount", default = 3, doc = "Metres that the user jumps." },
  hide = { type = "boolean", default = false, doc = "Whether it is sneaking afterwards." },
}

blink.targeting = { targets = "self" }

---@param ctx Context
function blink:on_use(ctx)
  local nearest = ctx:units_in({ radius = self.value.distance, team = "enemy" })[1]
  if nearest then
    self.owner:push(nearest, self.value.distance)
  end
  self.owner:set_sneaking(self.value.hide)
end

return blink
