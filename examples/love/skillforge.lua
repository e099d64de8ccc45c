-- Skillforge for LuaJIT, through its FFI. Copy this file and json.lua into a game; docs/love.md is the manual.
local ffi = require("ffi")
local json = require("json")

ffi.cdef([[
typedef struct sf_engine sf_engine;
sf_engine *sf_open(const char *options_json, char **error);
char *sf_call(sf_engine *engine, const char *request_json);
void sf_free(char *text);
void sf_close(sf_engine *engine);
]])

---@class Refusal
---@field code integer JSON-RPC's code.
---@field message string
---@field data? table The `diagnostic` and the `events`, if it was the engine that refused.

---@class Engine
---@field private library any
---@field private handle any
local Engine = {}
Engine.__index = Engine

---Reads a text that the library gave, and frees it.
---@param library any
---@param text any
---@return string
local function take(library, text)
  local copy = ffi.string(text)
  library.sf_free(text)
  return copy
end

---Loads mods. It raises an error if the library is missing or the options are wrong.
---@param options? table Those of `sf_open`.
---@param path? string The library's file. By default the system looks for it.
---@return Engine
function Engine.open(options, path)
  local library = ffi.load(path or "skillforge_c")
  local problem = ffi.new("char *[1]")
  local handle = library.sf_open(next(options or {}) and json.encode(options) or "{}", problem)
  if handle == nil then
    error(take(library, problem[0]), 2)
  end
  -- The closure keeps the library loaded for as long as the engine lives.
  ffi.gc(handle, function(unused)
    library.sf_close(unused)
  end)
  return setmetatable({ library = library, handle = handle }, Engine)
end

---Calls any RPC method.
---@param method string
---@param params? table
---@return any result Nil if the call was refused.
---@return Refusal? refusal
function Engine:call(method, params)
  local request = json.encode({ jsonrpc = "2.0", id = 1, method = method, params = next(params or {}) and params })
  local reply = json.decode(take(self.library, self.library.sf_call(self.handle, request)))
  return reply.result, reply.error
end

function Engine:close()
  self.library.sf_close(self.handle)
end

return Engine
