---@meta
-- Skillforge's Lua API, for lua-language-server. `skillforge init --editor` writes this file anew.

---What a behaviour inherits: its parent's hooks and helpers.
---@class Super: Behavior
---@field [string] any

---Gives a new behaviour that inherits from the one with this name, or else from the one that this script replaces.
---@param name string?
---@return Behavior
function extend(name) end

---Gives a module under `lib/`: `"name"` in this mod, `"mod_id/name"` in another.
---@param name string
---@return any
function require(name) end

---The built-in policy's `choose`. A script that extends `default_policy` reaches it through `super`.
---@param self Behavior
---@param ctx Context
---@param decision Decision
---@return Choice?
function default_choice(self, ctx, decision) end

-- What the sandbox has beyond Lua 5.1.

---@type table<string, function>
bit32 = {}

---@type table<string, any>
utf8 = {}

---@param value any
---@return string
function typeof(value) end

---@param body function
---@param handler function
---@param ... any
---@return boolean, any
function xpcall(body, handler, ...) end

---@param x number
---@param low number
---@param high number
---@return number
function math.clamp(x, low, high) end

---@param x number
---@return integer
function math.round(x) end

---@param x number
---@return integer
function math.sign(x) end

---With `x`, the angle of the point (x, y).
---@param y number
---@param x number?
---@return number
function math.atan(y, x) end

---The largest whole number that is exact: 2^53 - 1.
---@type integer
math.maxinteger = 9007199254740991

---@type integer
math.mininteger = -9007199254740991

---The value as a whole number, or nil if it is not one.
---@param value any
---@return integer?
function math.tointeger(value) end

---Every whole number is an `"integer"`, also `3.0`.
---@param value any
---@return "integer"|"float"|nil
function math.type(value) end

---@param a integer
---@param b integer
---@return boolean
function math.ult(a, b) end

---@param text string
---@param separator string?
---@return string[]
function string.split(text, separator) end

---A shallow copy that can be written to.
---@generic T: table
---@param source T
---@return T
function table.clone(source) end

---@generic T
---@param list T[]
---@param value T
---@param start integer?
---@return integer?
function table.find(list, value, start) end
