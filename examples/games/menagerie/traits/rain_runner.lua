-- Twice as fast in rain.

---@class rain_runner: Behavior
local rain_runner = {}

---@param speed number
---@return number?
function rain_runner:modify_speed(_, speed)
  return self.owner:has_buff("rain") and speed * 2 or nil
end

return rain_runner
