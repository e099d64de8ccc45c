-- Ground moves cannot touch it.

---@class hover: Behavior
local hover = {}

---@param element string
---@return number?
function hover:modify_type_factor(_, _, element)
  return element == "ground" and 0 or nil
end

return hover
