// The Balance view finds numbers and applies them. Its work reports, stops, is replaced and outlives a reload.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, open, shows } from "./workbench.js";

/** With no variance the hero beats the wall exactly when its gamble comes off, or its `Power` is the greater. */
const casino = (wall) => `[
  { "Kind": "ruleset", "Id": "exact", "Variance": [1, 1] },
  { "Kind": "skill", "Id": "gamble", "Value": 0.25 }, // the chance of double power
  { "Kind": "character", "Id": "hero", "Power": 100, "Skills": ["gamble"] },
  { "Kind": "character", "Id": "wall", "Power": ${wall} }
]`;
const CASINO = {
  "mods/m/manifest.json": { id: "m", standalone: true, rules: "exact" },
  "mods/m/all.json": casino(150),
  "mods/m/gamble.lua": `return { get_power_modifier = function(self, ctx) return ctx:chance(self.value) and 2 or 1 end }`,
};

const rowsOf = async (region) =>
  (await region.locator("tbody tr").allInnerTexts()).map((row) => row.replace(/\s+/g, " ").trim());

async function sweep({ page, field, button }, range, battles) {
  for (const [label, value] of Object.entries(range)) await field(label).fill(String(value));
  await page.getByLabel("Battles").and(page.locator("select")).selectOption(String(battles));
  await button("Sweep").click();
}

test("a number is tuned from the editor, applied with one click, and set back", async (t) => {
  const { page, text, button, field, region } = await open(t, CASINO, { route: "editor/skill/gamble" });
  await region("Sweep or tune").getByRole("link", { name: "Value 0.25" }).click();
  await field("Tune to a win rate of, in %").fill("70");
  await field("Seed").fill("1");
  await page.getByLabel("Battles").and(page.locator("select")).selectOption("1000");
  await button("Tune").click();
  await shows(region("Tuning"), /fresh seeds agree/);
  const found = await region("Tuning").locator(".figure strong").first().innerText();
  assert.ok(Math.abs(found - 0.7) < 0.05, found);

  await button(`Apply ${found}`).click();
  await shows(region("Tuning"), /In use/);
  assert.equal(text("mods/m/all.json"), casino(150).replace("0.25", found));
  await page.reload();
  await button("Set back to 0.25").click();
  await button(`Apply ${found}`).waitFor();
  assert.equal(text("mods/m/all.json"), casino(150));
});

test("a sweep follows the files, and a refused or failed one says why", async (t) => {
  const files = { ...CASINO, "mods/m/gamble.lua": "return {}" };
  const opened = await open(t, files, { route: "balance/number/character.hero.Power" });
  const { page, write, field, region } = opened;
  const rates = async () => (await rowsOf(region("Sweep"))).map((row) => row.split(" ").slice(0, 2).join(" "));
  await sweep(opened, { From: 120, To: 200, Step: 40 }, 100);
  await eventually(rates, ["120 0%", "160 100%", "200 100%"]);
  assert.equal(await page.locator(".curve .dot").count(), 3);
  write("mods/m/all.json", casino(180));
  await eventually(rates, ["120 0%", "160 0%", "200 100%"]);
  write("mods/m/all.json", casino(500));
  await shows(region("Sweep"), /Every value gives the same result/);

  await sweep(opened, { Step: 0 }, 100);
  await shows(region("Balance"), /step cannot be 0/);
  assert.equal((await rates()).length, 3);
  await field("Number").fill("character.hero.Powr");
  await page.keyboard.press("Enter");
  await shows(region("Balance"), /no key Powr/);
  assert.equal(await region("Sweep").count(), 0);

  await field("Number").fill("ruleset.exact.MaxRounds");
  await page.keyboard.press("Enter");
  await shows(region("Balance"), /has 200/);
  await sweep(opened, { From: 1, To: 1.5, Step: 0.5 }, 100);
  await shows(page.locator(".job:visible"), /MaxRounds takes/);
});

test("a script that fails in a sweep or a ranking shows its line", async (t) => {
  const files = { ...CASINO, "mods/m/gamble.lua": CASINO["mods/m/gamble.lua"].replace("self.value", "self.valeu") };
  const opened = await open(t, files, { route: "balance/number/character.hero.Power" });
  const { page, write, button, region } = opened;
  await sweep(opened, { From: 120, To: 200, Step: 40 }, 100);
  await shows(region("Sweep"), /gamble\.lua:1/);
  await page.getByRole("link", { name: "Ranking" }).click();
  await button("Rank").click();
  await shows(page.locator(".job:visible"), /gamble\.lua:1/);
  write("mods/m/gamble.lua", CASINO["mods/m/gamble.lua"]);
  await eventually(() => page.locator(".job:visible .problem").count(), 0);
  await shows(page.locator(".health"), /No problems/);
});

test("a long sweep reports, is replaced by a save, outlives a reload and an outage, and stops", async (t) => {
  const opened = await open(t, CASINO, { route: "balance/number/skill.gamble.Value" });
  const { page, write, call, button, region } = opened;
  const jobs = [];
  page.on("request", (request) => {
    if (request.postData()?.includes("page.start_job")) jobs.push(request.postDataJSON().params.job);
  });
  const isForgotten = async (job) => (await call("page.poll_job", { job })).error?.data.diagnostic.code === "no_job";
  await sweep(opened, { From: 0, To: 0.99, Step: 0.01 }, 100000);
  await shows(region("Progress"), /[1-9][\d,]* of about 10,000,000 battles/);
  write("mods/m/all.json", casino(160));
  await eventually(() => jobs.length, 2);
  await eventually(() => isForgotten(jobs[0]), true);
  await page.reload();
  await shows(region("Progress"), /of about/);
  await opened.stopServer();
  const started = jobs.length;
  await opened.startServer();
  await eventually(() => jobs.length > started, true);
  await shows(region("Progress"), /of about/);
  await button("Stop").click();
  await shows(region("Sweep"), /Stopped after/);
  write("mods/m/all.json", casino(170));
  await page.getByText("The files have changed since this run was stopped").filter({ visible: true }).waitFor();
  assert.equal(await button("Apply 0").isDisabled(), true);
});

test("classes are ranked and set against each other, and damage is told by ability", async (t) => {
  const hit = (Id, Damage) => ({ Kind: "ability", Id, Damage, DamageType: "physical" });
  const files = {
    "mods/m/all.json": [
      hit("maul", 10),
      hit("poke", 1),
      { Kind: "class", Id: "brute", Abilities: ["maul"] },
      { Kind: "class", Id: "clerk", Abilities: ["poke"] },
      { Kind: "character", Id: "ann", Health: 20, Class: "brute" },
      { Kind: "character", Id: "bob", Health: 20, Class: "clerk" },
    ],
  };
  const { page, button, field, region } = await open(t, files, { route: "balance", size: [390, 844] });
  await page.getByLabel("What to rank").selectOption("class");
  await field("Seed").fill("1");
  await page.getByLabel("Battles").and(page.locator("select")).selectOption("100");
  await button("Rank").click();
  await eventually(() => rowsOf(region("Who beats whom")), ["Brute 100%", "Clerk 0%"]);
  const [brute, clerk] = await rowsOf(region("Classes in encounters"));
  // A gain and a margin, each with its interval.
  assert.match(brute, /^Brute( strong)?( \+[\d.]+ \+[\d.]+ to \+[\d.]+){2} 100%$/);
  assert.match(clerk, /^Clerk/);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);

  await page.getByRole("link", { name: "Damage" }).click();
  await button("Measure").click();
  await shows(region("Damage by ability"), /Ann\s+Maul\s+20\s+2\s[^]*Bob\s+Poke/);
  await page.getByRole("link", { name: "Ranking" }).click();
  await page.reload();
  await region("Who beats whom").waitFor();
});

test("an ability that changes no battle is listed apart from the ranking", async (t) => {
  const files = {
    "mods/m/all.json": [
      { Kind: "ability", Id: "maul", Damage: "1d10", DamageType: "physical" },
      { Kind: "ability", Id: "mutter" },
      { Kind: "character", Id: "ann", Health: 20, Abilities: ["maul"] },
    ],
  };
  const { page, button, region } = await open(t, files, { route: "balance" });
  await page.getByLabel("Battles").and(page.locator("select")).selectOption("100");
  await button("Rank").click();
  await shows(region("Changed no battle"), /Mutter/);
  assert.match((await rowsOf(region("Abilities in encounters"))).join(), /^Maul[^,]*$/);
});

test("a double click applies one value, and a sweep's values go to no other number", async (t) => {
  const opened = await open(t, CASINO, { route: "balance/number/character.hero.Power" });
  const { page, text, button, field, region } = opened;
  const applied = [];
  page.on("request", (request) => {
    if (request.postData()?.includes("page.set_value")) applied.push(request.postDataJSON().params.text);
  });
  await sweep(opened, { From: 120, To: 200, Step: 40 }, 100);
  await button("Apply 160").dblclick();
  await button("Set back to 100").dblclick();
  await eventually(() => text("mods/m/all.json"), casino(150));
  await button("Apply 160").waitFor();
  assert.deepEqual(applied, ["160", "100"]);

  await sweep(opened, { From: 120, To: 1000, Step: 1 }, 100000);
  await shows(region("Progress"), /of about/);
  await field("Number").fill("character.wall.Power");
  await page.keyboard.press("Enter");
  await shows(region("Balance"), /Wall has 150/);
  await button("Stop").click();
  assert.equal(await button("Apply 120").isDisabled(), true);
  await region("Sweep").getByRole("link", { name: "character.hero.Power" }).click();
  await button("Apply 120").click();
  await eventually(() => text("mods/m/all.json"), casino(150).replace("100", "120"));
});
