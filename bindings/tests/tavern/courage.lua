-- Each number here is read or written by the C library, and so goes wrong in a host's locale unless that is set aside.
local courage = {}

function courage:modify_damage_dealt(ctx, amount)
  local factor = 1.25 * tonumber("0.8") + ("0.25" + self.value)
  ctx:log(string.format("courage %.2f", factor), (string.find("\233", "%a")))
  return amount * factor
end

return courage
