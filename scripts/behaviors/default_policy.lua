-- Plays the units that nobody else plays. A mod builds on it with `extend("default_policy")`.

---@class default_policy: Behavior
local default_policy = { choose = default_choice }

return default_policy
