-- JSON, which LÖVE lacks. A null reads as nil, and an empty table is written as an array.
local json = {}

local ESCAPES = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }

---@param text string
---@return string
local function quote(text)
  local escaped = text:gsub('[%z\1-\31"\\]', function(letter)
    return ("\\u%04x"):format(letter:byte())
  end)
  return '"' .. escaped .. '"'
end

---@param value any
---@return string
function json.encode(value)
  if type(value) == "string" then
    return quote(value)
  elseif type(value) == "number" then
    return ("%.17g"):format(value)
  elseif type(value) == "boolean" then
    return tostring(value)
  elseif type(value) ~= "table" then
    error("JSON cannot hold a " .. type(value))
  end
  local parts = {}
  if type(next(value)) == "string" then
    for key, member in pairs(value) do
      table.insert(parts, quote(key) .. ":" .. json.encode(member))
    end
    return "{" .. table.concat(parts, ",") .. "}"
  end
  for _, item in ipairs(value) do
    table.insert(parts, json.encode(item))
  end
  return "[" .. table.concat(parts, ",") .. "]"
end

-- Each reader takes the position that its value starts at, and gives the value and the position after it.

---@param text string
---@param at integer
---@return string, integer
local function read_string(text, at)
  local parts = {}
  at = at + 1
  while true do
    local plain, mark, after = text:match('^([^"\\]*)(["\\])()', at)
    table.insert(parts, plain)
    if mark == '"' then
      return table.concat(parts), after
    end
    local escape = text:sub(after, after)
    if escape == "u" then
      table.insert(parts, string.char(tonumber(text:sub(after + 1, after + 4), 16)))
      at = after + 5
    else
      table.insert(parts, ESCAPES[escape] or escape)
      at = after + 1
    end
  end
end

---@param text string
---@param at integer
---@return any, integer
local function read(text, at)
  local first = text:sub(at, at)
  if first == '"' then
    return read_string(text, at)
  elseif first ~= "{" and first ~= "[" then
    local word = assert(text:match("^[%w.+-]+", at), "this is not JSON")
    return tonumber(word) or ({ ["true"] = true, ["false"] = false })[word], at + #word
  end
  local found, count = {}, 0
  at = at + 1
  while not text:find("^[]}]", at) do
    count = count + 1
    local key = count ---@type string|integer
    if first == "{" then
      key, at = read_string(text, at)
      at = at + #":"
    end
    found[key], at = read(text, at)
    at = text:match("^,?()", at)
  end
  return found, at + 1
end

---Reads JSON as the engine writes it: with no spaces, and with `\u` only for control characters.
---@param text string
---@return any
function json.decode(text)
  return (read(text, 1))
end

return json
