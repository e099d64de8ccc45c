-- Gives its target a turn, right after this one and whatever its gauge.

---@class spur: Behavior
local spur = {}

---@param targets Unit[]
function spur:on_use(_, targets)
  for _, unit in ipairs(targets) do
    unit:take_turn()
  end
end

return spur
