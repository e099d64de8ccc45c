---@class purify: Behavior
local purify = {}

---@param ctx Context
function purify:on_battle_start(ctx)
  for _, ally in ipairs(ctx:allies()) do
    if ally.multiplier > 0 and ally.multiplier < 1 then
      ally:multiply((1 + self.value) / ally.multiplier)
    end
  end
end

return purify
