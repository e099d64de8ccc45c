-- The parts of the sandbox's standard library that are simplest in Lua itself.

---@class PreludeNatives
---@field sorted_keys fun(t: table): any[]
---@field sorted_keys_or_own_pairs fun(t: table): any[], function?
---@field key_after fun(t: table, key: any): any
---@field raw_metatable fun(t: table): table?
---@field out_of_memory fun()

---@type PreludeNatives, table<string, any>
local natives, library = ...
local raw_pcall = pcall
local raw_xpcall = xpcall
local raw_resume = coroutine.resume

---Makes a `pairs` that walks a table by its sorted keys: numbers, texts, booleans, then units.
---Every call costs a script a step, so the one native call also brings the table's `__pairs`, where that counts.
---@param list_keys fun(t: table): any[], function?
---@return fun(t: table): function, any, any
local function pairs_by(list_keys)
  return function(t)
    local keys, own_pairs = list_keys(t)
    if own_pairs then
      local iterator, subject, start = own_pairs(t)
      return iterator, subject, start
    end
    local position = 0
    return function()
      while position < #keys do
        position = position + 1
        local value = rawget(t, keys[position])
        if value ~= nil then
          return keys[position], value
        end
      end
    end
  end
end

local raw_pairs = pairs_by(natives.sorted_keys)

---@param t table
---@param key any
---@return any, any
local function ordered_next(t, key)
  local following = natives.key_after(t, key)
  if following == nil then
    return nil
  end
  return following, rawget(t, following)
end

---Stands between `in` and `do` in every loop that is not a plain `ipairs`.
---@param iterator any
---@param subject any
---@param start any
---@return any, any, any
local function each(iterator, subject, start)
  if iterator == ordered_next and start == nil then
    return raw_pairs(subject)
  elseif type(iterator) ~= "table" then
    return iterator, subject, start
  end
  local meta = natives.raw_metatable(iterator) or {}
  if rawget(meta, "__iter") then
    return each(meta.__iter(iterator))
  elseif rawget(meta, "__call") then
    return iterator, subject, start
  end
  return raw_pairs(iterator)
end

---A memory error ends the hook, even when the script catches it.
---@param problem any
local function check_memory(problem)
  if problem == "not enough memory" then
    natives.out_of_memory()
  end
end

---@param ok boolean
---@param ... any
---@return boolean, any
local function checked(ok, ...)
  if not ok then
    check_memory((...))
  end
  return ok, ...
end

library.pairs = pairs_by(natives.sorted_keys_or_own_pairs)
library.next = ordered_next
library.__skillforge_each = each

function library.pcall(...)
  return checked(raw_pcall(...))
end

function library.xpcall(body, handler, ...)
  return checked(raw_xpcall(body, function(problem)
    check_memory(problem)
    return handler(problem)
  end, ...))
end

function library.coroutine.resume(...)
  return checked(raw_resume(...))
end

-- Lua 5.3's integers. Here every number is a float, and an integer is a whole one that a float holds exactly.

local MAX_INTEGER = 2 ^ 53 - 1
library.math.maxinteger = MAX_INTEGER
library.math.mininteger = -MAX_INTEGER

---@param value any
---@return integer?
local function to_integer(value)
  local number = tonumber(value)
  if number and number % 1 == 0 and math.abs(number) <= MAX_INTEGER then
    return number
  end
  return nil
end
library.math.tointeger = to_integer

---@param value any
---@return "integer"|"float"|nil
function library.math.type(value)
  if type(value) ~= "number" then
    return nil
  end
  return to_integer(value) and "integer" or "float"
end

---Compares two integers as unsigned, so that a negative one is larger than any other.
---@param a any
---@param b any
---@return boolean
function library.math.ult(a, b)
  local left = to_integer(a)
  local right = to_integer(b)
  if not left or not right then
    error("`math.ult` takes two whole numbers", 2)
  end
  if (left < 0) == (right < 0) then
    return left < right
  end
  return right < 0
end
