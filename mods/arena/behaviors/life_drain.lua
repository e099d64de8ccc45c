---@class life_drain: Behavior
local life_drain = {}

---@param _ctx Context
---@param hit Hit
function life_drain:on_hit(_ctx, hit)
  if hit.amount > 0 and hit.target ~= self.owner then
    self.owner:heal(hit.amount * self.value)
  end
end

return life_drain
