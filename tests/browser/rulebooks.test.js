// Any rulebook is played from its decisions, resources and shown state, and a run is saved as a replay.

import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { eventually, exampleGame, open, shows } from "./workbench.js";

/** It offers one ability at two ranks, and then asks a question that cannot be passed. */
const RULES = `local rules = extend("default_rules")
function rules:play_round(ctx)
  ctx:show("Pot", 12)
  ctx:standing("defender")[1]:show("Mood", "<b>sly</b>")
  local options = { "cut", { ability = "cut", rank = 2, label = "Cut+" }, "ruin" }
  ctx:ask({ unit = ctx:standing("attacker")[1], prompt = "Your card?", options = options, pass = true }, "play")
end
function rules:play(ctx, answer)
  if not answer.passed then answer.unit:use(answer.ability, answer) end
  local options = { { label = "Sun", text = "Clears the sky." }, { label = "Rain" } }
  ctx:ask({ unit = answer.unit, prompt = "Which weather?", options = options }, "weather")
end
function rules:weather(ctx, answer)
  if answer.number == 2 then ctx:add_effect("rain") end
end
function rules:roll_attack(ctx)
  return ctx:chance(0.75) and "hit" or "miss"
end
return rules`;
const cards = (Damage) => [
  { Kind: "ruleset", Id: "cards", Behavior: "cards", Lineups: [{ Attacker: ["ann"], Defender: ["rat"] }] },
  { Kind: "resource", Id: "Breath", Max: 3 },
  { Kind: "buff", Id: "rain", Covers: "field", DurationRounds: 4 },
  { Kind: "ability", Id: "cut", Damage, DamageType: "physical", RollsToHit: true, Costs: { Breath: 1 } },
  { Kind: "ability", Id: "ruin", Costs: { Breath: 9 } },
  { Kind: "character", Id: "rat", Health: 23 },
  { Kind: "character", Id: "ann", Health: 30 },
];
const CARDS = {
  "mods/cards/manifest.json": { id: "cards", standalone: true, rules: "cards" },
  "mods/cards/cards.lua": RULES,
  "mods/cards/all.json": cards("1d4 + 10 * rank"),
};

const offers = (page) => page.locator(".offers button").filter({ visible: true });
const question = (page) => page.locator(".question").filter({ visible: true });
const plainly = async (locator) => (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, " "));

/** Saves the run, and plays that back with the command line. */
async function playBack({ page, cwd, button, run }) {
  const [download] = await Promise.all([page.waitForEvent("download"), button("Save as a replay").click()]);
  await download.saveAs(path.join(cwd, "run.replay"));
  const { matches, events } = JSON.parse(run("replay", "run.replay", "--mods", "mods", "--json"));
  assert.equal(matches, true);
  return events;
}

test("a script's questions show their costs, previews and state, and are answered by click or digit", async (t) => {
  const opened = await open(t, CARDS, { route: "battle" });
  const { page, write, button, region } = opened;
  await button("Remove Rat").waitFor();
  await button("Practice").click();
  await shows(question(page), /Ann: Your card\?/);
  // Cut+ fells the rat with 3 or 4 on the die: 75% of a half.
  await eventually(
    async () => (await plainly(offers(page))).slice(0, 2),
    ["Cut 1 1 Breath 75% to hit · 11–14 damage", "Cut+ 2 1 Breath 75% to hit · 21–24 damage · 38% lethal"],
  );
  assert.equal(await offers(page).nth(2).isDisabled(), true);
  await shows(region("Practice"), /Breath 3\/3[^]*Mood <b>sly<\/b>[^]*Pot 12/);

  await offers(page).first().click();
  await shows(region("Practice"), /Breath 2\/3[^]*Which weather\?[^]*Clears the sky/);
  assert.deepEqual([await button("Pass").count(), await button("Sneak").count()], [0, 0]);
  await page.keyboard.press("2");
  await shows(page.locator(".field-state"), /Rain · \d rounds/);
  await page.reload();
  await button("Pass").click();
  await shows(question(page), /Which weather/);
  assert.equal((await playBack(opened)).filter(({ type }) => type === "ability_used").length, 1);

  await offers(page).first().click();
  await shows(question(page), /Your card/);
  write("mods/cards/all.json", cards("5"));
  await shows(offers(page).first(), /hit · 5\sdamage/);
});

test("a run of deck is played in a scenario, through a fight and its reward, and saved as a replay", async (t) => {
  const files = { ...exampleGame("deck"), "mods/patches/character.json": { Id: "stair_rat", Health: 1 } };
  const opened = await open(t, files, { route: "scenario", colorScheme: "dark", size: [390, 844] });
  const { page, button, field, region } = opened;
  await field("Seed").fill("1");
  await eventually(() => field("Play the allies’ turns myself").isChecked(), true);
  await button("Play").click();
  await shows(region("Practice"), /Energy 3\/3[^]*Intent Gnaw \d+[^]*Draw 5/);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  await offers(page).filter({ hasText: "lethal" }).first().click();
  await shows(question(page), /Take a card/);
  await offers(page).first().click();
  await page.locator(".option").first().click();
  await shows(region("Story"), /joins the deck[^]*The second landing[^]*Lamp moth/);
  await offers(page).filter({ hasText: "Cut" }).first().click();
  await page.locator(".board .target", { hasText: "Lamp moth" }).click();
  await shows(region("Log"), /uses Cut on Lamp moth/);
  assert.equal((await playBack(opened)).filter(({ type }) => type === "battle_started").length, 2);
});

test("a hook that fails in practice shows its line, the fight goes on, and its replay has the error", async (t) => {
  const files = {
    ...CARDS,
    "mods/cards/cards.lua": RULES.replace("0.75", "1"),
    "mods/cards/wince.lua": "return {\n  on_damaged = function(self) return self.valeu + 1 end,\n}",
    "mods/cards/patches/character.json": { Id: "rat", Behavior: "wince" },
  };
  const opened = await open(t, files, { route: "battle" });
  const { page, button, region } = opened;
  await button("Practice").click();
  await offers(page).first().dblclick();
  await shows(region("Log"), /valeu[^]*wince\.lua:2/);
  await shows(page.locator(".health"), /1 error/);
  await shows(question(page), /Which weather/);
  await button("Stop the fight").click();
  await region("Result").waitFor();
  await assert.rejects(playBack(opened), /wince\.lua:2[^]*Played as recorded/);
});

test("a battle that plays itself is saved as a replay, once for a double click", async (t) => {
  const opened = await open(t, exampleGame("deck"), { route: "battle" });
  const { page, button } = opened;
  const recorded = [];
  page.on("request", (request) => {
    if (request.postData()?.includes("page.record")) recorded.push(request);
  });
  await button("Fight").click();
  await button("Save as a replay").dblclick();
  assert.equal((await playBack(opened)).filter(({ type }) => type === "battle_started").length, 1);
  assert.equal(recorded.length, 2);
});

test("in menagerie a monster comes in from the bench, and both sides can be played", async (t) => {
  const { page, button, region } = await open(t, exampleGame("menagerie"), { route: "battle" });
  await page.getByLabel("In practice, play").selectOption("attacker defender");
  await button("Practice").click();
  await shows(page.locator(".benched.attacker"), /Puddlejaw/);
  await offers(page).filter({ hasText: "Puddlejaw" }).click();
  await shows(question(page), /^Thistlehog:/);
  await offers(page).filter({ hasText: "Strew shards" }).click();
  await shows(page.locator(".benched.attacker"), /Cinderkit/);
  await shows(region("Practice"), /Shards · on the attackers/);
});

test("on a grid a click goes to the nearest square in reach, and timers count down", async (t) => {
  const Grid = { Square: 2, Columns: 6, Rows: 1, Walls: [[3, 0]] };
  const files = {
    "mods/m/manifest.json": { id: "m", standalone: true, rules: "hall" },
    "mods/m/all.json": [
      { Kind: "ruleset", Id: "hall", Grid, Movement: 20 },
      { Kind: "buff", Id: "ward", DurationRounds: 5 },
      { Kind: "ability", Id: "pray", Targets: "self", CooldownTurns: 4, Statuses: [{ Status: "ward" }] },
      { Kind: "character", Id: "ann", Health: 9, Abilities: ["pray"] },
      { Kind: "character", Id: "rat", Health: 9 },
    ],
  };
  const { page, button } = await open(t, files, { route: "battle" });
  await button("Practice").click();
  await eventually(() => page.locator(".walkable").count(), 2);
  await page.locator(".wall").click();
  await shows(page.locator(".roster .attacker").first(), /at 4, 0/);
  await offers(page).click();
  const turnsLeft = async () => (await page.locator(".roster").innerText()).match(/\d(?= turns)/g)?.map(Number) ?? [];
  await shows(page.locator(".roster"), /Ward · \d turns\s+Pray in \d turns/);
  const before = await turnsLeft();
  await button("End turn").click();
  await eventually(turnsLeft, [before[0] - 1, before[1] - 1]);
});
