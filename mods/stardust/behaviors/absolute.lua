local line = require("line")

---@class absolute: Behavior
local absolute = {}

absolute.value_type = { keys = { heir = "skill", bonus = "number", alone = "number" } }

---@param ctx Context
function absolute:on_battle_start(ctx)
  local value, offered = self.value, 0
  local allies = ctx:standing(self.side)
  local heir = line.holder_of(allies, value.heir)
  for _, ally in ipairs(line.without(allies, self.owner)) do
    if not (ally:has_skill(value.heir) or ctx.flags[line.flag("escaped", ally)]) then
      ally:eliminate()
      offered = offered + line.base(ally)
    end
  end
  if offered > 0 then
    local receiver = heir or self.owner
    receiver:add_flat(offered * (heir and value.bonus or value.alone))
  end
end

return absolute
