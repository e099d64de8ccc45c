-- Scripts are Lua 5.1, with the sandbox's additions.
std = "lua51"
read_globals = { "default_choice", "default_rules", "extend" }
-- A hook's signature is the engine's, whether or not the hook needs each part.
unused_args = false
max_line_length = 120
exclude_files = { "target", "**/node_modules" }

-- These declare and wrap the standard library.
files["src/manual/text"] = { ignore = { "1" } }
files["tests/neovim"] = { globals = { "vim" } }
files["examples/love/*.lua"] = { std = "luajit+love" }
-- These use what the sandbox adds to the standard library.
files["examples/games"] = {
  read_globals = { "math.clamp", "math.round", "string.split", "table.clone", "table.find", "table.unpack" },
}
