-- Draws the game, and takes clicks on what it drew.
local graphics = love.graphics
local view = {}

local WIDTH = 960
local CARD = { width = 138, height = 196, top = 362, gap = 14 }
local UNIT = { width = 150, height = 170, top = 76 }
local END_TURN = { x = 810, y = 306, width = 126, height = 36 }

local INK, FAINT, GOLD = { 0.94, 0.92, 0.87 }, { 0.6, 0.6, 0.68 }, { 0.96, 0.76, 0.3 }
local NIGHT, PANEL = { 0.07, 0.07, 0.11 }, { 0.14, 0.14, 0.21 }
local RED, BLUE = { 0.8, 0.27, 0.3 }, { 0.35, 0.6, 0.9 }
local RARITIES = { Uncommon = { 0.4, 0.75, 0.45 }, Rare = BLUE, Epic = { 0.7, 0.45, 0.9 }, Legendary = GOLD }
local SMALL, NORMAL, LARGE = graphics.newFont(12), graphics.newFont(15), graphics.newFont(24)

---@alias Box { x: number, y: number, width: number, height: number }

---@param number integer
---@param count integer
---@return Box
local function card_box(number, count)
  local step = math.min(CARD.width + CARD.gap, (WIDTH - CARD.width - 2 * CARD.gap) / math.max(1, count - 1))
  local x = (WIDTH - CARD.width) / 2 + (number - (count + 1) / 2) * step
  return { x = math.floor(x), y = CARD.top, width = CARD.width, height = CARD.height }
end

---@param unit table
---@return Box
local function unit_box(unit)
  local offset = (unit.slot - 1) * (UNIT.width + CARD.gap)
  local x = unit.side == "attacker" and 24 + offset or 458 + offset
  return { x = x, y = UNIT.top, width = UNIT.width, height = UNIT.height }
end

---@param box Box
---@param x number
---@param y number
---@return boolean
local function contains(box, x, y)
  return x >= box.x and x < box.x + box.width and y >= box.y and y < box.y + box.height
end

---@param box Box
---@param border number[]
local function draw_panel(box, border)
  graphics.setColor(PANEL)
  graphics.rectangle("fill", box.x, box.y, box.width, box.height, 9)
  graphics.setColor(border)
  graphics.rectangle("line", box.x, box.y, box.width, box.height, 9)
end

---@param text string
---@param font any
---@param colour number[]
---@param box Box
---@param down number
local function draw_centred(text, font, colour, box, down)
  graphics.setColor(colour)
  graphics.printf(text, font, box.x + 8, box.y + down, box.width - 16, "center")
end

---A star that follows from the name, so that a modder's new card has a picture too.
---@param name string
---@param colour number[]
---@param box Box
---@param down number
local function draw_emblem(name, colour, box, down)
  local rays, corners = 3 + (#name + (name:byte() or 0)) % 6, {}
  for corner = 1, 2 * rays do
    local angle, radius = corner * math.pi / rays, corner % 2 == 0 and 28 or 11
    table.insert(corners, box.x + box.width / 2 + radius * math.sin(angle))
    table.insert(corners, box.y + down - radius * math.cos(angle))
  end
  graphics.setColor(colour)
  graphics.polygon("line", corners)
  graphics.circle("fill", box.x + box.width / 2, box.y + down, 4)
end

---@param card Card
---@param number integer
---@param box Box
local function draw_card(card, number, box)
  local colour = card.refusal and FAINT or RARITIES[card.rarity] or INK
  local is_pointed_at = not card.refusal and contains(box, love.mouse.getPosition())
  draw_panel(box, is_pointed_at and GOLD or card.refusal and PANEL or colour)
  draw_emblem(card.name, colour, box, 44)
  draw_centred(card.name, NORMAL, card.refusal and FAINT or INK, box, 80)
  draw_centred(card.figure or "", SMALL, card.refusal and FAINT or GOLD, box, 101)
  draw_centred(card.refusal or card.text, SMALL, FAINT, box, 120)
  draw_centred(tostring(number), SMALL, FAINT, box, box.height - 19)
  if card.cost then
    graphics.setColor(card.refusal and FAINT or GOLD)
    graphics.circle("fill", box.x + 17, box.y + 17, 11)
    graphics.setColor(NIGHT)
    graphics.printf(("%g"):format(card.cost), NORMAL, box.x + 5, box.y + 8, 24, "center")
  end
end

---@param unit table
---@param is_target boolean
local function draw_unit(unit, is_target)
  local box = unit_box(unit)
  local colour = not unit.standing and FAINT or unit.side == "attacker" and BLUE or RED
  draw_panel(box, is_target and GOLD or PANEL)
  draw_centred(unit.unit_name, NORMAL, unit.standing and INK or FAINT, box, 8)
  draw_emblem(unit.unit_name, colour, box, 64)
  graphics.setColor(NIGHT)
  graphics.rectangle("fill", box.x + 10, box.y + 102, box.width - 20, 18)
  graphics.setColor(colour)
  graphics.rectangle("fill", box.x + 10, box.y + 102, (box.width - 20) * unit.health.current / unit.health.max, 18)
  draw_centred(("%g / %g"):format(unit.health.current, unit.health.max), SMALL, INK, box, 104)

  local notes = {}
  if unit.energy.max > 0 then
    table.insert(notes, ("Energy %g"):format(unit.energy.current))
  end
  for _, buff in ipairs(unit.standing and unit.buffs or {}) do
    table.insert(notes, ("%s ×%d"):format(buff.name, buff.stacks))
  end
  draw_centred(table.concat(notes, "\n"), SMALL, GOLD, box, 128)
end

---@param game Game
function view.draw(game)
  local screen = { x = 0, y = 0, width = WIDTH, height = 0 }
  graphics.clear(NIGHT)
  graphics.setLineWidth(2)
  draw_centred(game.title, LARGE, INK, screen, 10)
  draw_centred(game.problem or game.prompt, NORMAL, game.problem and RED or FAINT, screen, 44)
  if game.fight then
    for _, unit in ipairs(game.fight.units) do
      draw_unit(unit, unit.side == "defender" and unit.slot == game.target)
    end
    draw_panel(END_TURN, GOLD)
    draw_centred("End turn", NORMAL, INK, END_TURN, 9)
  end
  for number, line in ipairs(game.log) do
    graphics.setColor(number == #game.log and INK or FAINT)
    graphics.print(line, NORMAL, 24, 240 + 19 * number)
  end
  for number, card in ipairs(game.cards) do
    draw_card(card, number, card_box(number, #game.cards))
  end
  draw_centred("1-9 play   ·   Tab aim   ·   Space end turn   ·   F5 save   ·   F9 load", SMALL, FAINT, screen, 574)
end

---Does what a click at this point asks for.
---@param game Game
---@param x number
---@param y number
function view.click(game, x, y)
  -- Where cards overlap, the later lies on top.
  for number = #game.cards, 1, -1 do
    if contains(card_box(number, #game.cards), x, y) then
      return game.cards[number].play()
    end
  end
  for _, unit in ipairs(game.fight and game.fight.units or {}) do
    if unit.side == "defender" and contains(unit_box(unit), x, y) then
      return game:aim(unit.slot)
    end
  end
  if contains(END_TURN, x, y) then
    game:end_turn()
  end
end

return view
