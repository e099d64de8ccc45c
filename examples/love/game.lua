-- The game's state. Its rules and its story are all in mods/crypt: this passes the player's picks to the engine.

local SESSION = "player"
local SAVE_FILE = "crypt.save"
local LOG_LINES = 5

---@class Card
---@field name string
---@field text string
---@field rarity? string
---@field cost? number
---@field figure? string What it would do, such as "7 damage".
---@field refusal? string Why it cannot be played now.
---@field play fun()

---@class Game
---@field engine Engine
---@field title string
---@field prompt string
---@field fight? table The result of the method `fight`.
---@field cards Card[]
---@field target integer The slot of the enemy that attacks go to.
---@field log string[]
---@field problem? string What is wrong with the mods.
local Game = {}
Game.__index = Game

---@type table<string, fun(event: table): string?>
local NARRATION = {
  text = function(event) return event.text end,
  log = function(event) return event.text end,
  diagnostic = function(event) return event.message end,
  skill_granted = function(event) return ("You take %s."):format(event.name) end,
  died = function(event) return ("%s falls."):format(event.unit_name) end,
  healed = function(event) return ("%s heals %d."):format(event.target.unit_name, event.amount) end,
  damaged = function(event)
    return ("%s: %s takes %d."):format(event.source_name or "A wound", event.target.unit_name, event.amount)
  end,
}

---@param engine Engine
---@return Game
function Game.new(engine)
  local game = setmetatable({ engine = engine, title = "", prompt = "", cards = {}, target = 1, log = {} }, Game)
  game:show_problems(engine:call("diagnostics"))
  game:restart()
  return game
end

function Game:restart()
  self.engine:call("close_session", { session = SESSION })
  self.engine:call("new_session", { session = SESSION })
  self:act("start_scenario", { name = "descent", play_fights = true })
end

---@param line string
function Game:say(line)
  print(line)
  table.insert(self.log, line)
  if #self.log > LOG_LINES then
    table.remove(self.log, 1)
  end
end

---Calls a method on the session, and tells what happened.
---@param method string
---@param params? table
---@return any value
function Game:call(method, params)
  params = params or {}
  params.session = SESSION
  local reply, refusal = self.engine:call(method, params)
  if refusal then
    self:say(refusal.message)
    return nil
  end
  for _, event in ipairs(reply.events) do
    local line = NARRATION[event.type] and NARRATION[event.type](event)
    if line then
      self:say(line)
    end
  end
  return reply.value
end

---@param method string
---@param params table
function Game:act(method, params)
  self:call(method, params)
  self:refresh()
end

---Works out all that is on screen from the session, so a move, a reload and a loaded save need no code of their own.
function Game:refresh()
  local progress = self:call("resume") or {}
  self.title = self:call("flag", { name = "room" }) or ""
  self.fight = self:call("fight")
  if self.fight then
    self:deal_abilities(self.fight.decision and self.fight.decision.options or {})
  elseif progress.type == "choice" then
    self:deal_options(progress)
  else
    self.prompt = "The run is over."
    self.cards = { { name = "Again", text = "Start a new run.", play = function() self:restart() end } }
  end
end

---@param options table[] Those of the fight's decision.
function Game:deal_abilities(options)
  self:aim(self.target)
  self.prompt = "Play cards, then end your turn."
  self.cards = {}
  for number, option in ipairs(options) do
    self.cards[number] = {
      name = option.name,
      text = option.description,
      rarity = self.engine:call("show", { kind = "ability", id = option.ability }).definition.Rare,
      cost = option.energy_cost,
      figure = option.damage > 0 and ("%g damage"):format(option.damage)
        or option.healing > 0 and ("%g healing"):format(option.healing)
        or nil,
      refusal = option.refusal,
      play = function() self:use(option) end,
    }
  end
end

---@param choice table The story's question. Its argument `cards` names the skill that each option grants.
function Game:deal_options(choice)
  local next_skill = (choice.arguments.cards or ""):gmatch("[^,]+")
  self.prompt = choice.prompt
  self.cards = {}
  for number, option in ipairs(choice.options) do
    local shown = self.engine:call("show", { kind = "skill", id = next_skill() })
    local skill = shown and shown.definition or {}
    self.cards[number] = {
      name = option,
      text = skill.Description or "",
      rarity = skill.Rare,
      play = function() self:act("choose", { number = number }) end,
    }
  end
end

---Aims at the first enemy who stands in this slot or a later one, and else at the first who stands at all.
---@param slot integer
function Game:aim(slot)
  local first, later
  for _, unit in ipairs(self.fight and self.fight.units or {}) do
    if unit.side == "defender" and unit.standing then
      first = first or unit.slot
      later = later or unit.slot >= slot and unit.slot
    end
  end
  self.target = later or first or 1
end

---@param option table
function Game:use(option)
  local target = option.target_count > 0 and option.targets[1]
  for _, unit in ipairs(target and option.targets or {}) do
    if unit.side == "defender" and unit.slot == self.target then
      target = unit
    end
  end
  local targets = target and { { side = target.side, slot = target.slot } } or {}
  self:act("decide", { choice = { type = "use", ability = option.ability, targets = targets } })
end

function Game:end_turn()
  if self.fight then
    self:act("decide", { choice = { type = "pass" } })
  end
end

---Takes in the mods' files that have changed. It returns at once if there are none.
function Game:poll()
  local reload = self.engine:call("poll")
  if reload then
    self:show_problems(reload.diagnostics)
    self:say(reload.applied and "The mods were reloaded." or "The edit was not taken.")
    self:refresh()
  end
end

---@param diagnostics table[]
function Game:show_problems(diagnostics)
  self.problem = nil
  for _, found in ipairs(diagnostics) do
    if found.severity == "error" and not self.problem then
      self.problem = ("%s:%d: %s"):format(found.file or "mods", found.line or 1, found.message)
      print(self.problem)
    end
  end
end

function Game:save()
  local is_written, why = love.filesystem.write(SAVE_FILE, (self.engine:call("save_session", { session = SESSION })))
  self:say(is_written and "Saved." or why)
end

function Game:load()
  local save = love.filesystem.read(SAVE_FILE)
  if not save then
    return self:say("There is no save yet.")
  end
  -- It is tried under another name first, so that a damaged save does not end the run.
  local trial, refusal = self.engine:call("load_session", { save = save })
  if refusal then
    return self:say(refusal.message)
  end
  self.engine:call("close_session", { session = trial.session })
  self.engine:call("close_session", { session = SESSION })
  self.engine:call("load_session", { session = SESSION, save = save })
  self:say("Loaded.")
  self:refresh()
end

return Game
