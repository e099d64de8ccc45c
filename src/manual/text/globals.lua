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

---The engine's own rules. A ruleset's script reaches them through `extend("default_rules")` and `super`.
---@type table<string, function>
default_rules = {}
