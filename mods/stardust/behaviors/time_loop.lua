local line = require("line")

---@class time_loop: Behavior
local time_loop = {}

---@param ctx Context
function time_loop:on_battle_start(ctx)
  for _, slot in ipairs(self.memory.learned or {}) do
    line.at(ctx:enemies(), slot):multiply(1 - self.value.penalty)
  end
end

---@param ctx Context
---@param result Result
---@return Verdict?
function time_loop:on_battle_end(ctx, result)
  local learned = self.memory.learned or {}
  if result ~= "LOSS" or #learned >= self.value.retries then
    return nil
  end
  learned[#learned + 1] = line.highest(ctx:enemies(), line.power).slot
  self.memory.learned = learned
  return "RETRY"
end

return time_loop
