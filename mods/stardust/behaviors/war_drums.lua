---@class war_drums: Behavior
local war_drums = {}

war_drums.value_type = "skill"

---@param ctx Context
function war_drums:on_battle_start(ctx)
  for _, ally in ipairs(ctx:allies()) do
    ally:add_skill(self.value)
  end
end

return war_drums
