import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, open, shows } from "./workbench.js";

const recruit = (Value) => [{ Key: "effects/recruit", Value, Percent: true }];
const SKILLS = [
  { Id: "charm", Name: "skills/charm", Description: "Wins hearts.", Rare: "Epic", Effects: recruit(10) },
  { Id: "bribe", Name: "Bribe", Rare: "Common", Effects: recruit(5) },
  { Id: "boxing", Name: "Boxing", Description: "Hits hard.", Type: "Active", Rare: "Rare", GrantsAction: "jab" },
  { Id: "double", Name: "Double", Type: "ForCharacter", Rare: "Epic", Value: 2 },
];
const JAB = { Id: "jab", Name: "Jab", Description: "A quick punch.", Damage: "light", DamageType: "physical" };
const GAME = {
  "mods/game/skills.json": { Kind: "skill", Items: SKILLS },
  "mods/game/double.lua": "return { get_power_modifier = function(self) return self.value end }",
  "mods/game/abilities.json": { Kind: "ability", Items: [JAB] },
  "mods/game/formulas.json": { Kind: "formula", Items: [{ Id: "light", Formula: "1" }] },
  "mods/game/people.json": [
    { Kind: "class", Id: "monk", Abilities: ["jab"] },
    { Kind: "character", Id: "ann", Class: "monk", Health: 30, Power: 100, Skills: ["double"], Stats: { DEX: 15 } },
    { Kind: "character", Id: "dummy", Health: 50, Power: 100 },
  ],
  "mods/game/locale/en.properties": "skills/charm=Charm\neffects/recruit=recruitment chance",
  "mods/game/locale/de.properties": "skills/charm=Charme\neffects/recruit=Anwerbung",
};
const cardNames = (page) => () => page.locator(".card h3").allInnerTexts();

test("cards are filtered, searched, sorted, studied and translated", async (t) => {
  const { page, button, field, region } = await open(t, GAME);
  await eventually(cardNames(page), ["Charm", "Double", "Boxing", "Bribe"]);
  await button("Epic").click();
  await eventually(cardNames(page), ["Charm", "Double"]);
  await button("For character").click();
  await eventually(cardNames(page), ["Double"]);
  assert.equal(await page.locator(".card .lit").count(), 4);
  await button("All").click();
  await button("Any rarity").click();
  await field("Sort").selectOption("Name");
  await field("Search cards").fill("H");
  await eventually(cardNames(page), ["Boxing", "Bribe", "Charm"]);
  await page.getByRole("option", { name: /Boxing/ }).click();
  await shows(region("Card study"), /Boxing\s+Rare\s+Active[^]*Hits hard\.[^]*Jab\s+A quick punch\./);
  await field("Search cards").fill("#charm");
  await field("Language").selectOption("de");
  await shows(region("Card study"), /Charme[^]*\+10% Anwerbung/);
});

test("a save's cards of +10% and +5% show +15%", async (t) => {
  const gifts = ["charm", "bribe"].map((id) => `action character.add_skill skill_id=${id}`).join("\n");
  const extra = { Kind: "skill", Id: "uncollected", Effects: recruit(100) };
  const { page, button, region } = await open(
    t,
    { ...GAME, "mods/game/extra.json": extra, "gifts.scenario": gifts },
    { before: ["run", "gifts.scenario", "--save", "save.json", "--mods", "mods"], args: ["--save", "save.json"] },
  );
  await eventually(cardNames(page), ["Charm", "Bribe"]);
  await shows(region("Collection effect"), /\+15% recruitment chance/);
  await button("Catalogue").click();
  await shows(region("Collection effect"), /\+115% recruitment chance/);
});

test("a new ability reaches its file, a class, and a fight", async (t) => {
  const { page, read, button, field, region } = await open(t, GAME, { route: "editor" });
  await button("New ability").click();
  await page.getByRole("dialog").getByLabel("Name").fill("Fire Palm");
  await button("Add").click();
  await shows(page.locator("h1"), /Fire Palm/);
  assert.equal(await field("Attack").count(), 0);
  await field("Rolls to hit").check();
  await field("Attack").fill("[1d20]+3");
  await field("Rolls to hit").uncheck();
  await field("Damage").and(page.locator("input")).fill("DEX+2");
  await field("Damage type").fill("magical");
  await button("Add to Effects").click();
  await field("Category").selectOption("no_damage");
  await field("On").selectOption("user");
  await button("Save").click();
  const Effects = [{ Category: "no_damage", On: "user" }];
  const written = { Id: "fire_palm", Name: "Fire Palm", Damage: "DEX+2", DamageType: "magical", Effects };
  await eventually(() => read("mods/game/abilities.json").Items, [JAB, written]);

  await button("Give to…").click();
  await field("Kind").selectOption({ label: "Class" });
  await button("Give").click();
  await shows(region("Who has it"), /Monk[^]*Ann\s+through class/);
  await region("Who has it").getByRole("link", { name: "Ann" }).click();
  await shows(region("Abilities"), /Fire Palm/);

  await page.getByRole("link", { name: "Battle", exact: true }).click();
  await button("Practice").click();
  await page.getByRole("button", { name: /^Fire Palm/ }).click();
  await shows(region("Log"), /Dummy takes 17 magical \(33 left\)/);
});

test("a refused save shows its reason beside the field, and a refused delete names the user", async (t) => {
  const { page, read, button, field } = await open(t, GAME, { route: "editor/ability/jab" });
  await field("Min range").fill("9");
  await field("Max range").fill("4");
  await page.keyboard.press("Control+s");
  await shows(page.locator(".field", { has: field("Min range") }), /MinRange \(9\) is beyond MaxRange \(4\)/);
  assert.equal(await page.locator(":focus").inputValue(), "9");

  await button("Delete").click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await shows(page.getByRole("dialog"), /the class monk still uses jab/);
  assert.deepEqual(read("mods/game/abilities.json").Items, [JAB]);
});

test("a data-only skill's formula is rolled, and its copy stays in its mod", async (t) => {
  const zap = { Kind: "skill", Id: "zap", Affects: [{ type: "ranged", damage: "2d6" }] };
  const { page, button, region } = await open(
    t,
    { "mods/first/skills.json": zap, "mods/last/skills.json": { Kind: "skill", Id: "other" } },
    { route: "editor/skill/zap" },
  );
  await button("Affects 1: Damage").click();
  await shows(region("Try it"), /Lowest\s+2\s+Mean\s+7\s+Highest\s+12/);
  await button("Copy").click();
  await button("Add").click();
  await shows(page.locator(".sheet-top"), /#zap_copy · mods.first/);
});

test("changes on disk appear without a reload, and never undo an edit in progress", async (t) => {
  const { page, read, write, button, field, region } = await open(t, GAME);
  await page.evaluate(() => (window.marker = true));
  await eventually(cardNames(page), ["Charm", "Double", "Boxing", "Bribe"]);
  write("mods/game/new.json", { Kind: "skill", Id: "fresh", Rare: "Legendary" });
  await eventually(cardNames(page), ["Fresh", "Charm", "Double", "Boxing", "Bribe"]);

  await page.getByRole("link", { name: "Mods" }).click();
  write("mods/game/new.json", "{ broken");
  await shows(region("Not loaded yet"), /new\.json:1/);
  write("mods/game/new.json", "[]");
  await region("Not loaded yet").waitFor({ state: "detached" });

  await page.getByRole("link", { name: "Editor" }).click();
  await field("Mana cost").fill("3");
  write("mods/game/abilities.json", { Kind: "ability", Items: [{ ...JAB, HpCost: 1 }] });
  await button("Keep my edits").click();
  await button("Save").click();
  await eventually(() => read("mods/game/abilities.json").Items, [{ ...JAB, HpCost: 1, ManaCost: 3 }]);
  assert.equal(await page.evaluate(() => window.marker), true);
});

test("HTML in a name stays text, and a picture's script never runs", async (t) => {
  const Name = `<img src=x onerror="window.ran=1"><b>Bold</b>`;
  const { page, region } = await open(t, {
    "mods/m/a.json": { Kind: "skill", Id: "<i>/#?%", Name, Description: "<script>window.ran=1</script>", Image: "art" },
    "mods/m/art.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"><script>window.ran=1</script></svg>`,
  });
  await eventually(cardNames(page), [Name]);
  await shows(region("Card study"), /<script>window\.ran=1<\/script>/);
  await eventually(() => page.locator(".card img").evaluate((image) => image.naturalWidth), 40);
  const picture = await page.locator(".card img").evaluate((image) => image.src);
  await page.getByRole("link", { name: "Edit", exact: true }).click();
  await eventually(() => page.locator("h1").innerText(), Name);
  assert.equal(await page.evaluate(() => window.ran), undefined);

  const tab = await page.context().newPage();
  await tab.goto(picture);
  assert.equal(await tab.evaluate(() => window.ran), undefined);
});

test("a formula is rolled as a character, with its dice, stats and odds", async (t) => {
  const { page, field, region } = await open(t, GAME, { route: "try" });
  await field("Formula").fill("[2d6]+floor(DEX/2)");
  await page.getByLabel("Roll as").selectOption("ann");
  await shows(region("Try it"), /bonus \+7\s+DEX 15\s+Lowest\s+9\s+Mean\s+14\s+Highest\s+19/);
  assert.deepEqual([await page.locator(".die").count(), await page.locator(".column").count()], [2, 11]);
  await field("Formula").fill("dex");
  await page.keyboard.press("Enter");
  await shows(region("Try it"), /DEX/);
  await page.locator(".problem").waitFor();
});

test("a clash is explained, and a simulation follows an edit", async (t) => {
  const { page, write, button, field, region } = await open(t, GAME, { route: "battle" });
  await field("Seed").fill("18446744073709551615");
  await button("Fight").click();
  await shows(region("Result"), /Win for the attacker\s+Clash · seed 18446744073709551615/);
  await shows(region("Phases"), /phase 1[^]*phase 4/i);
  await region("Result").getByText("Ann", { exact: true }).first().click();
  await shows(region("Result"), /100\s+base Power\s+×2\s+Ann’s Double/);

  await button("Simulate").click();
  await shows(region("Simulation"), /Win\s+100%/);
  assert.ok((await page.locator(".column .win").count()) > 1);
  write("mods/game/patches/skill.json", { Items: [{ Id: "double", Value: 0.5 }] });
  await shows(region("Simulation"), /Win\s+0%[^]*−100 points since the edit/);
});

test("a scenario is played through its choice", async (t) => {
  const story = `text "A fork."\nselect "Which way?"\noption "Left" -> :left\noption "Right" -> :right\n:left\ntext "A swamp."\nend\n:right\ntext "A castle."`;
  const { page, button, region } = await open(t, { "mods/m/fork.scenario": story }, { route: "scenario" });
  await button("Play").click();
  await page.getByRole("button", { name: "Right" }).waitFor();
  await page.keyboard.press("2");
  await shows(region("Story"), /A fork\.[^]*Right\s+A castle\./);
});

test("the theme follows the system until it is switched, and read-only locks the editor", async (t) => {
  const { page, button, field } = await open(t, GAME, { route: "editor", args: ["--read-only"], colorScheme: "dark" });
  const isDark = () =>
    page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor.match(/\d+/)[0] < 128);
  assert.equal(await isDark(), true);
  await button("Switch between light and dark").click();
  assert.equal(await isDark(), false);
  for (const control of [field("Mana cost"), button("New ability"), button("Delete"), button("Save")]) {
    assert.equal(await control.isDisabled(), true);
  }
});
