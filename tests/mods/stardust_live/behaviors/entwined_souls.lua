---@class live_entwined_souls: Behavior
local entwined_souls = extend()

entwined_souls.silence = require("live_silence")

return entwined_souls
