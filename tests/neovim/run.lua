-- Drives `skillforge lsp` with Neovim's own client, set up by the lines in the manual: `nvim --clean -l` this file.
-- The game's path has spaces and accents, its files have CRLF, and an emoji stands before each cursor.

local PATIENCE_MS = 60000
local game = vim.fn.tempname() .. "/mon jeu préféré"
local mod = game .. "/mods/forêt noire/"

---@param path string
---@param text string
local function write(path, text)
  vim.fn.mkdir(vim.fs.dirname(mod .. path), "p")
  local file = assert(io.open(mod .. path, "wb"))
  file:write((text:gsub("\n", "\r\n")))
  file:close()
end

---@param path string
---@return string
local function read(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read("*a")
  file:close()
  return text
end

local DATA = [[
[
  // 🌲 Les compétences.
  { "Name": "🔥", "Kind": "skill", "Id": "embers", "Value": 2 },
  { "Name": "🐺", "Kind": "character", "Id": "wolf", "Power": 9, "Skills": ["embers"] },
  { "Name": "🦷", "Kind": "formula", "Id": "bite", "Formula": "2d6+1" }
]
]]
local STORY = [[
text "🌙 La nuit."
:début
select "🤔"
option "🔥🔥" if="has_skill(embers)" -> :début
]]
write("manifest.json", '{ "name": "🌲", "depends": ["stardust"] }\n')
write("données.json", DATA)
write("embers.lua", "local embers = {}\n--[[ 🔥 ]] function embers:on_battle_start() end\nreturn embers\n")
write("patches/skill.json", '/* 🩹 */ { "Id": "embers", "Priority": 3 }\n')
write("scenarios/la nuit.scenario", STORY)
write("locale/fr.properties", "# 🥖\n🔥=Braises\n")

vim.cmd("filetype on")
vim.o.swapfile = false
vim.o.virtualedit = "onemore"
assert(loadstring(read("docs/editors.md"):match("### Neovim.-```lua\r?\n(.-)```")))()

---@param actual any
---@param expected any
local function assert_same(actual, expected)
  assert(vim.deep_equal(actual, expected), ("expected %s, got %s"):format(vim.inspect(expected), vim.inspect(actual)))
end

---@param what string
---@param holds fun(): any
local function await(what, holds)
  assert(vim.wait(PATIENCE_MS, holds, 10), "in vain: " .. what)
end

---Opens a file, with the cursor on the first byte of a text.
---@param path string
---@param text string
local function visit(path, text)
  vim.cmd.buffer(vim.fn.bufadd(mod .. path))
  vim.bo.buflisted = true
  await("a client", function() return vim.lsp.get_clients({ bufnr = 0 })[1] end)
  assert_same(vim.bo.fileformat, "dos")
  vim.fn.cursor(1, 1)
  assert(vim.fn.search("\\V" .. text, "c") > 0, text)
end

---Replaces the text at the cursor, and leaves the cursor behind the new.
---@param old string
---@param new string
local function retype(old, new)
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  vim.api.nvim_buf_set_text(0, row - 1, column, row - 1, column + #old, { new })
  vim.api.nvim_win_set_cursor(0, { row, column + #new })
end

---@param method string
---@param more table?
---@return any
local function ask(method, more)
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  local params = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, client.offset_encoding), more or {})
  local reply = assert(client:request_sync(method, params, PATIENCE_MS, vim.api.nvim_get_current_buf()))
  assert(not reply.err, vim.inspect(reply.err))
  return reply.result
end

---Waits until a file's diagnostics mark exactly these texts.
---@param path string
---@param expected string[]
local function await_marked(path, expected)
  local buffer = vim.fn.bufadd(mod .. path)
  vim.fn.bufload(buffer)
  await(vim.inspect(expected) .. " marked in " .. path, function()
    return vim.deep_equal(expected, vim.tbl_map(function(found)
      return vim.api.nvim_buf_get_text(buffer, found.lnum, found.col, found.end_lnum, found.end_col, {})[1]
    end, vim.diagnostic.get(buffer)))
  end)
end

---Each location as its file's name, its line, and the text there.
---@param locations table[]
---@return string[]
local function places(locations)
  return vim.tbl_map(function(item)
    return ("%s:%d %s"):format(vim.fs.basename(item.filename), item.lnum, item.text:sub(item.col, item.end_col - 1))
  end, vim.lsp.util.locations_to_items(locations, "utf-16"))
end

---@return string
local function buffer_text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n") .. "\n"
end

local function revert()
  local saved = vim.split(read(vim.api.nvim_buf_get_name(0)), "\r\n", { trimempty = true })
  vim.api.nvim_buf_set_lines(0, 0, -1, true, saved)
end

---@param name string
---@param body fun()
local function test(name, body)
  body()
  io.stdout:write("ok   " .. name .. "\n")
end

test("a slip is marked as it is typed, and a quick fix mends it", function()
  for _, case in ipairs({
    { "données.json", 'embers"]', "embers", "embres", '"embres"' },
    { "scenarios/la nuit.scenario", "embers", "embers", "embres", "embres" },
    { "manifest.json", "stardust", "stardust", "stardsut", '"stardsut"' },
    { "embers.lua", "on_battle_start", "on_battle_start", "on_battle_strat", "on_battle_strat" },
  }) do
    local path, place, sound, slip, marked = unpack(case)
    visit(path, place)
    local before = buffer_text()
    retype(sound, slip)
    await_marked(path, { marked })
    vim.lsp.buf.code_action({ apply = true })
    await("the fix", function() return buffer_text() == before end)
    await_marked(path, {})
  end
end)

test("a locale is checked too", function()
  visit("locale/fr.properties", "=")
  retype("=", " ")
  await_marked("locale/fr.properties", { "🔥 Braises" })
  revert()
  await_marked("locale/fr.properties", {})
end)

test("an unsaved text in one file counts for another", function()
  visit("données.json", "embers")
  retype("embers", "ashes")
  await_marked("scenarios/la nuit.scenario", { "embers" })
  revert()
  await_marked("scenarios/la nuit.scenario", {})
end)

test("completion works on a broken line", function()
  for _, case in ipairs({
    { "données.json", '"embers"] },', '"emb', "embers", '"Skills": ["embers' },
    { "données.json", '1" }', "Pow", "Power", '"2d6+Power' },
    { "scenarios/la nuit.scenario", 'embers)" -> :début', "sur", "surge", "has_skill(surge" },
    { "scenarios/la nuit.scenario", "-> :début", "-> :d", "début", "-> :début" },
  }) do
    local path, old, typed, label, ending = unpack(case)
    visit(path, old)
    retype(old, typed)
    local item = vim.iter(ask("textDocument/completion").items):find(function(found) return found.label == label end)
    vim.lsp.util.apply_text_edits({ assert(item, label).textEdit }, vim.api.nvim_get_current_buf(), "utf-16")
    assert_same(vim.api.nvim_get_current_line():sub(-#ending), ending)
    revert()
  end
end)

test("hover", function()
  visit("scenarios/la nuit.scenario", "embers")
  local text = ask("textDocument/hover").contents.value
  assert(text:find('"Priority": 3', 1, true) and text:find("Patched by `forêt noire`", 1, true), text)
  visit("données.json", "2d6")
  assert_same(ask("textDocument/hover").contents.value, "3 to 13, mean 8")
end)

test("go to definition", function()
  visit("scenarios/la nuit.scenario", "embers")
  assert_same(places(ask("textDocument/definition")), { "données.json:3 embers" })
  visit("données.json", "embers")
  assert_same(vim.uri_to_fname(ask("textDocument/definition")[1].uri), mod .. "embers.lua")
  visit("manifest.json", "stardust")
  assert(read(vim.uri_to_fname(ask("textDocument/definition")[1].uri)):find('"base": true'))
end)

test("references", function()
  visit("données.json", 'embers"]')
  local found = places(ask("textDocument/references", { context = { includeDeclaration = false } }))
  table.sort(found)
  assert_same(found, { "données.json:4 embers", "la nuit.scenario:4 embers", "skill.json:1 embers" })
end)

test("symbols", function()
  local function names(symbols) return vim.tbl_map(function(symbol) return symbol.name end, symbols) end
  visit("données.json", "[")
  assert_same(names(ask("textDocument/documentSymbol")), { "embers", "wolf", "bite" })
  visit("scenarios/la nuit.scenario", "text")
  assert_same(names(ask("textDocument/documentSymbol")), { "début" })
  local wolves = names(ask("workspace/symbol", { query = "wolf" }))
  assert(wolves[1] == "wolf" and vim.list_contains(wolves, "lone_wolf"), vim.inspect(wolves))
end)

test("a malformed message leaves the server running", function()
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  client:notify("textDocument/didChange", { textDocument = "🙈" })
  assert_same(client:request_sync("textDocument/hover", { position = "🙈" }, PATIENCE_MS, 0).err.code, -32602)
  assert(ask("textDocument/documentSymbol")[1])
end)

test("rename, with an unsaved text and a script", function()
  visit("scenarios/la nuit.scenario", "La nuit")
  retype("La nuit", "Le soir 🌇")
  visit("scenarios/la nuit.scenario", "embers")
  vim.lsp.buf.rename("braises")
  await("the script's new name", function() return vim.uv.fs_stat(mod .. "braises.lua") end)
  vim.cmd("silent wall")
  local function saved(path) return (read(mod .. path):gsub("\r\n", "␍")) end
  local data = DATA:gsub('"embers",', '"braises", "Aliases": ["was"],'):gsub("embers", "braises"):gsub("was", "embers")
  assert_same(saved("données.json"), (data:gsub("\n", "␍")))
  local story = STORY:gsub("embers", "braises"):gsub("La nuit", "Le soir 🌇")
  assert_same(saved("scenarios/la nuit.scenario"), (story:gsub("\n", "␍")))
  local checked = vim.system({ "skillforge", "check", "--json" }, { cwd = game }):wait()
  assert_same(vim.json.decode(checked.stdout).diagnostics, {})
  await("no diagnostics", function() return #vim.diagnostic.get() == 0 end)
end)

local clients = vim.lsp.get_clients()
assert_same(#clients, 1)
clients[1]:stop()
await("the server's end", function() return #vim.lsp.get_clients() == 0 end)
