---@class live_onyx_moon: Behavior
local onyx_moon = extend()

onyx_moon.silence = require("live_silence")

return onyx_moon
