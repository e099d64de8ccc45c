---@class quartermaster: Behavior
local quartermaster = {}

---@param ctx Context
function quartermaster:on_battle_start(ctx)
  for _, ally in ipairs(ctx:allies()) do
    ally:add_flat(self.value)
  end
end

return quartermaster
