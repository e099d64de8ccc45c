local line = require("line")

---@class almighty: Behavior
local almighty = {}

almighty.value_type = { keys = { spares = "skill" } }

---@param ctx Context
function almighty:on_battle_start(ctx)
  local value, taken = self.value, 0
  for _, ally in ipairs(line.without(ctx:allies(), self.owner)) do
    if not ally:has_skill(value.spares) then
      ally:multiply(1 - value.penalty)
      for _, skill in ipairs(ally.skills) do
        if ctx:suppress(self.side, skill) then
          taken = taken + 1
        end
      end
    end
  end
  self.state.taken = taken
end

---@param ctx Context
---@return number?
function almighty:get_power_modifier(ctx)
  local value = self.value
  local per_skill = value.bonus + value.per_dupe * math.min(self.owner:stat("DupeLevel"), value.max_dupes)
  return 1 + per_skill * (self.state.taken or 0) + value.per_retry * (self.memory.retries or 0)
end

---@param ctx Context
---@param result Result
---@return Verdict?
function almighty:on_battle_end(ctx, result)
  local value, used = self.value, self.memory.retries or 0
  local allowed = value.retries + math.floor(self.owner:stat("DupeLevel") / value.dupes_per_retry)
  if result ~= "LOSS" or used >= allowed then
    return nil
  end
  self.memory.retries = used + 1
  return "RETRY"
end

return almighty
