-- The Crypt: a small card game on Skillforge. Edit mods/crypt while it runs.
local Engine = require("skillforge")
local Game = require("game")
local view = require("view")

local LIBRARY_FILES = { Windows = "skillforge_c.dll", Linux = "libskillforge_c.so", ["OS X"] = "libskillforge_c.dylib" }
-- From this folder: beside the game, in a release's archive, and in a checkout.
local LIBRARY_FOLDERS = { ".", "../../lib", "../../target/release", "../../target/debug" }

---@type Game
local game

---@param folder string
---@return string?
local function find_library(folder)
  for _, place in ipairs(LIBRARY_FOLDERS) do
    local path = table.concat({ folder, place, LIBRARY_FILES[love.system.getOS()] }, "/")
    local file = io.open(path)
    if file then
      file:close()
      return path
    end
  end
end

function love.load()
  io.stdout:setvbuf("line")
  local folder = love.filesystem.getSource()
  game = Game.new(Engine.open({ mods = { folder .. "/mods" } }, find_library(folder)))
end

function love.update()
  game:poll()
end

function love.draw()
  view.draw(game)
end

---@param x number
---@param y number
function love.mousepressed(x, y)
  view.click(game, x, y)
end

---@param key string
function love.keypressed(key)
  local card = game.cards[tonumber(key)]
  if card then
    card.play()
  elseif key == "tab" then
    game:aim(game.target + 1)
  elseif key == "space" then
    game:end_turn()
  elseif key == "f5" then
    game:save()
  elseif key == "f9" then
    game:load()
  elseif key == "f12" then
    love.graphics.captureScreenshot("crypt.png")
  elseif key == "escape" then
    love.event.quit()
  end
end

function love.quit()
  game.engine:close()
end
