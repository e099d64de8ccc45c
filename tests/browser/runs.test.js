// No run is lost: to a reload, an outage, a refusal or a second click. Long work reports, stops and is replaced.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, open, shows } from "./workbench.js";

const STORY = `select "First?"
option "Left" -> :two
option "Right" -> :two
:two
select "Second?"
option "Up" -> :three
option "Down" -> :three
:three
text "Done."`;
const cast = (Health) => [
  { Kind: "ability", Id: "jab", Damage: "1d2", DamageType: "physical" },
  { Kind: "character", Id: "ann", Health, Power: 10, Abilities: ["jab"] },
  { Kind: "character", Id: "rat", Health, Power: 10, Abilities: ["jab"] },
  { Kind: "character", Id: "ghost" },
  { Kind: "skill", Id: "charm", Name: "skills/charm" },
];
const GAME = {
  "mods/m/all.json": cast(250),
  "mods/m/fork.scenario": STORY,
  "mods/m/locale/de.properties": "skills/charm=Charme",
};
const option = (page, name) => page.locator(".option", { hasText: name });

async function add({ field }, side, id) {
  await field(`Add ${side}`).focus();
  await field(`Add ${side}`).selectOption(id);
}

/** Starts far more encounters than the test will last, and gives the names of the runs that the page starts. */
async function simulateAtLength(opened) {
  const { page, button, region } = opened;
  const names = [];
  page.on("request", (request) => {
    if (request.postData()?.includes(`"start_simulation"`)) names.push(request.postDataJSON().params.simulation);
  });
  await page.getByLabel("Mode").selectOption("encounter");
  await page.getByLabel("Battles to simulate").selectOption("100000");
  await button("Simulate").click();
  await shows(region("Progress"), /[1-9]\d* of 100,000 battles · wins [\d.]+% so far/);
  return names;
}

const isForgotten = async ({ call }, simulation) =>
  (await call("poll_simulation", { simulation })).error?.data.diagnostic.code === "no_simulation";

test("a long simulation shows its progress, is replaced by each save, outlives a reload and stops", async (t) => {
  const opened = await open(t, { ...GAME, "mods/m/all.json": cast(40) }, { route: "battle" });
  const { page, write, button, region } = opened;
  const names = await simulateAtLength(opened);
  for (let saves = 1; saves <= 5; saves++) {
    write("mods/m/all.json", cast(40 + saves));
    await eventually(() => names.length, saves + 1);
  }
  for (const name of names.slice(0, -1)) await eventually(() => isForgotten(opened, name), true);
  await page.reload();
  await shows(region("Progress"), /so far/);
  await button("Stop").click();
  await shows(region("Simulation"), /Stopped short of 100,000/);
  assert.equal(await isForgotten(opened, names.at(-1)), true);
  write("mods/m/all.json", cast(9));
  await page.getByText("The files have changed since this run was stopped").waitFor();
});

test("a simulation starts again after an outage, and ends when its tab closes", async (t) => {
  const opened = await open(t, { ...GAME, "mods/m/all.json": cast(40) }, { route: "battle" });
  const names = await simulateAtLength(opened);
  await opened.stopServer();
  await opened.startServer();
  await eventually(() => names.length, 2);
  await shows(opened.region("Progress"), /so far/);
  await opened.page.close();
  // To ask sooner would renew its lease.
  await new Promise((resolve) => setTimeout(resolve, 4000));
  assert.equal(await isForgotten(opened, names.at(-1)), true);
});

test("Back from a replay finds the simulation, and a save leaves open units open", async (t) => {
  const { page, write, button, region } = await open(t, GAME, { route: "battle" });
  await button("Simulate").click();
  await button("Closest").waitFor();
  const simulated = await region("Simulation").innerText();
  await button("Closest").click();
  await region("Result").locator("summary", { hasText: "Rat" }).click();
  write("mods/m/patches/character.json", { Id: "rat", Power: 77 });
  await shows(region("Result"), /77\s+base Power/);
  assert.match(await page.locator(":focus").innerText(), /^Rat/);
  write("mods/m/patches/character.json", "[]");
  await shows(region("Result"), /10\s+base Power/);
  await page.goBack();
  await eventually(
    async () => (await region("Simulation").innerText()).replaceAll(/ · .* since the edit/g, ""),
    simulated,
  );
});

test("a reload keeps the language, the teams, a practice fight and a scenario", async (t) => {
  const opened = await open(t, GAME);
  const { page, button, field, region, goTo } = opened;
  await field("Language").selectOption("de");
  await goTo("Scenario");
  await button("Play").click();
  await option(page, "Left").click();
  await shows(region("Story"), /fork · seed \d+[^]*Second\?/);
  const story = await region("Story").innerText();
  await goTo("Battle");
  await add(opened, "defender", "ann");
  await button("Practice").click();
  await button("End turn").click();
  await shows(region("Practice"), /^round 2/i);
  const fight = await region("Practice").innerText();

  await page.reload();
  await eventually(() => region("Practice").innerText(), fight);
  assert.equal(await button("Remove Ann").count(), 2);
  await button("End turn").click();
  await shows(region("Practice"), /^round 3/i);
  await goTo("Scenario");
  await eventually(() => region("Story").innerText(), story);
  await option(page, "Up").click();
  await shows(region("Story"), /Done\./);
  await goTo("Skills");
  await shows(region("Card study"), /Charme/);
});

test("after a restart of the server the page is back at once, and both runs go on", async (t) => {
  const { page, button, region, goTo, stopServer, startServer } = await open(t, GAME, { route: "battle" });
  await button("Practice").click();
  await page.locator(".question").waitFor();
  await goTo("Scenario");
  await button("Play").click();
  await option(page, "Left").waitFor();

  await stopServer();
  await option(page, "Left").click();
  await shows(region("Story"), /does not answer/);
  await goTo("Editor");
  await shows(page.locator("#notice"), /does not answer/);
  await startServer(["--read-only"]);
  await shows(page.locator("#tools"), /Read-only\s+No problems/);
  await shows(page.locator("h1"), /Jab/);
  assert.deepEqual([await button("New ability").isDisabled(), await button("Delete").isDisabled()], [true, true]);

  await goTo("Scenario");
  await option(page, "Left").click();
  await option(page, "Up").waitFor();
  await goTo("Battle");
  await button("End turn").click();
  await shows(region("Practice"), /^round 2/i);
});

test("a scenario waits for its missing file, and a refused Practice leaves the fight", async (t) => {
  const opened = await open(t, GAME, { route: "scenario" });
  const { page, write, remove, button, region, goTo } = opened;
  await button("Play").click();
  await option(page, "Left").click();
  await option(page, "Up").waitFor();
  remove("mods/m/fork.scenario");
  await shows(region("Story"), /is not loaded/);
  write("mods/m/fork.scenario", STORY.replace("Up", "Aloft"));
  await option(page, "Aloft").click();
  await shows(region("Story"), /Done\./);

  await goTo("Battle");
  await button("Practice").click();
  await page.locator(".question").waitFor();
  await button("Remove Rat").click();
  await button("Practice").click();
  await region("Teams").locator(".problem").waitFor();
  await button("End turn").click();
  await shows(region("Practice"), /^round 2/i);
});

test("a double click answers one question", async (t) => {
  const { page, button, region, goTo } = await open(t, GAME, { route: "scenario" });
  /** The second click comes once the next question is up, on whatever is in the first one's place. */
  async function doubleClick(target, next, hasAnswered) {
    await target.click();
    const firstClick = await page.evaluate(() => window.clickedAt);
    await hasAnswered();
    const { x, y } = await next.boundingBox();
    const session = await page.context().newCDPSession(page);
    const click = { x: x + 9, y: y + 9, button: "left", clickCount: 2, timestamp: (firstClick + 200) / 1000 };
    for (const type of ["mousePressed", "mouseReleased"])
      await session.send("Input.dispatchMouseEvent", { type, ...click });
  }
  await page.evaluate(() =>
    addEventListener("click", (event) => (window.clickedAt = performance.timeOrigin + event.timeStamp), true),
  );
  await button("Play").click();
  await doubleClick(option(page, "Left"), option(page, "Up"), () => option(page, "Up").waitFor());
  await option(page, "Down").click();
  await shows(region("Story"), /> Down\s+Done\./);

  await goTo("Battle");
  await button("Practice").click();
  await doubleClick(button("End turn"), button("End turn"), () => shows(region("Practice"), /^round 2/i));
  await button("Stop the fight").click();
  await region("Result").waitFor();
  assert.doesNotMatch(await region("Log").innerText(), /round 3/i);
});

test("fights and scenarios are told in the chosen language, in a mod's own sentences", async (t) => {
  const german = (verb) =>
    `Jab=Stoß\nfirst=Zuerst?\nleft=Links\nnarrator.ability_used={user} ${verb} {name}\nnarrator.round_started=Runde {round}`;
  const [jab, ...others] = cast(3);
  const files = {
    "mods/m/all.json": [{ ...jab, Name: "Jab" }, ...others],
    "mods/m/fork.scenario": `select "First?" key=first\noption "Left" key=left`,
    "mods/m/locale/de.properties": german("nutzt"),
  };
  const { page, write, button, field, region, goTo } = await open(t, files, { route: "scenario" });
  await button("Play").click();
  await option(page, "Left").waitFor();
  await goTo("Skills");
  await field("Language").selectOption("de");
  await goTo("Scenario");
  await option(page, "Links").waitFor();

  await goTo("Battle");
  await page.getByLabel("Mode").selectOption("encounter");
  await field("Seed").fill("18446744073709551613");
  await button("Fight").click();
  await shows(region("Rounds"), /seed 18446744073709551613\)[^]*Runde 1[^]*Ann nutzt Stoß/i);
  await shows(region("Result"), /seed 18446744073709551613 /);
  write("mods/m/locale/de.properties", german("<3 wagt"));
  await shows(region("Rounds"), /Ann <3 wagt Stoß/);
});

test("a button is off until the lists that it works from have arrived", async (t) => {
  const { page } = await open(t, { ...GAME, "mods/m/all.json": cast(3) });
  let held;
  await page.route("**/rpc", async (route) => {
    if (!["page.status", "page.schema"].includes(route.request().postDataJSON().method)) await held;
    await route.continue();
  });
  const buttons = [
    ["scenario", /^Play$/, /First\?/],
    ["battle", /^Fight$/, /Result[^]*seed \d+/i],
    ["battle", /^Practice$/, /End turn/],
    ["battle", /^Simulate$/, /1,000 battles/],
    ["balance/ranking", /^Rank$/, /Charm/i],
    ["balance/damage", /^Measure$/, /the attacker wins/],
    ["editor", /^New/, /Cancel\s+Add/],
  ];
  for (const [view, name, outcome] of buttons) {
    let release;
    held = new Promise((resolve) => (release = resolve));
    await page.evaluate((view) => history.replaceState(null, "", `#/${view}`), view);
    await page.reload();
    const button = page.getByRole("button", { name });
    assert.ok(await button.isDisabled(), `${name} in ${view}`);
    release();
    await button.click();
    await shows(page.locator("body"), outcome);
  }
});
