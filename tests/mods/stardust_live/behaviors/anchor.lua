---@class live_anchor: Behavior
local anchor = {}

return anchor
