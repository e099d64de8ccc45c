-- Overrides `choose`, the released script's only member, and passes copies both ways.
local relay = extend("default_policy")

local function copy(value)
  if type(value) ~= "table" or getmetatable(value) then
    return value
  end
  local copied = {}
  for key, item in pairs(value) do
    copied[key] = copy(item)
  end
  return copied
end

function relay:choose(ctx, decision)
  return copy(relay.super.choose(self, ctx, copy(decision)))
end

return relay
