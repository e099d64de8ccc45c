-- The parts of the sandbox's standard library that are simplest in Lua itself.

---@class PreludeNatives
---@field sorted_keys fun(t: table): any[]
---@field key_after fun(t: table, key: any): any
---@field raw_metatable fun(t: table): table?
---@field out_of_memory fun()

---@type PreludeNatives, table<string, any>
local natives, library = ...
local raw_pcall, raw_xpcall, raw_resume = pcall, xpcall, coroutine.resume

---Walks a table by its sorted keys: numbers, texts, booleans, then units.
---@param t table
---@return function
local function ordered_pairs(t)
  local keys, position = natives.sorted_keys(t), 0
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
    return ordered_pairs(subject)
  elseif type(iterator) ~= "table" then
    return iterator, subject, start
  end
  local meta = natives.raw_metatable(iterator) or {}
  if rawget(meta, "__iter") then
    return each(meta.__iter(iterator))
  elseif rawget(meta, "__call") then
    return iterator, subject, start
  end
  return ordered_pairs(iterator)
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

library.pairs, library.next, library.__skillforge_each = ordered_pairs, ordered_next, each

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
