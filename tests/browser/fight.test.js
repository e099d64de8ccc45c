import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, open, shows } from "./workbench.js";

const hit = { Damage: "5", DamageType: "physical" };
const game = (Abilities, foe = {}) => ({
  "mods/game/all.json": [
    { Kind: "ability", Id: "volley", ...hit, TargetCount: 2, MaxRange: 50 },
    { Kind: "ability", Id: "mist", Name: "Fog", ...hit, Radius: 6, MaxThrowRange: 50, LastsRounds: 3 },
    { Kind: "ability", Id: "bite", ...hit, RangeType: "melee", CanBeBlocked: true },
    { Kind: "ability", Id: "parry", Reaction: true, BlocksAllDamage: true },
    { Kind: "character", Id: "ann", Health: 90, LineUp: 3, Abilities, Stats: { Movement: 2 } },
    { Kind: "character", Id: "rat", Health: 20, LineUp: 3, ...foe },
  ],
});

/** Starts a practice fight of Ann against some rats. */
async function practise(t, files, rats) {
  const opened = await open(t, files, { route: "battle" });
  const { page, button, field } = opened;
  for (let count = 2; count <= rats; count++) {
    await field("Add defender").focus();
    await field("Add defender").selectOption("rat");
    await eventually(() => button("Remove Rat").count(), count);
  }
  await field("Seed").fill("1");
  await button("Practice").click();
  await page.locator(".question").waitFor();
  const clickMap = async (x, y) => {
    const at = await page
      .locator(".map")
      .evaluate((map, point) => DOMPoint.fromPoint(point).matrixTransform(map.getScreenCTM()).toJSON(), { x, y });
    await page.mouse.click(at.x, at.y);
  };
  return { ...opened, clickMap, offer: (name) => page.locator(".offers button", { hasText: name }) };
}

test("a click too far away moves as far as it can, and an aimed area is drawn whole", async (t) => {
  const { page, region, clickMap, offer } = await practise(t, game(["mist"]), 1);
  await offer("Fog").click();
  await shows(page.locator(".question"), /a point on the map for Fog/);
  await page.keyboard.press("Escape");
  await clickMap(1, 0);
  await shows(region("Log"), /Ann moves [\d.]+ m, to -1,0/);
  await offer("Fog").click();
  await page.locator(".map").hover();
  await eventually(() => page.locator(".preview path").count(), 1);
  await clickMap(4, 3);
  await eventually(() => page.locator(".area text").allTextContents(), ["Fog"]);
  const [area, map] = [await page.locator(".area path").boundingBox(), await page.locator(".map").boundingBox()];
  assert.ok(area.y > map.y && area.y + area.height < map.y + map.height);
});

test("units in a huddle can each be picked on the map, up to the ability's count", async (t) => {
  const { page, button, region, offer } = await practise(t, game(["volley"], { Abilities: ["bite"] }), 4);
  await button("End turn").click();
  await shows(region("Log"), /Rat 4 uses Bite/);
  await offer("Volley").click();
  assert.equal(await button("Use on those picked").isDisabled(), true);
  for (const index of [0, 1, 2]) await page.locator(".token.defender .body").nth(index).click();
  assert.equal(await page.locator(".token.picked").count(), 2);
  await button("Use on those picked").click();
  await shows(region("Log"), /Ann uses Volley on Rat 2, Rat 3/);
  await page.keyboard.press("Enter");
  await shows(region("Log"), /Ann uses Volley[^]*Ann uses Volley/);
});

test("a reaction is offered, with the buttons where they were", async (t) => {
  const { page, button, region, offer } = await practise(t, game(["parry"], { Abilities: ["bite"] }), 1);
  const lefts = () =>
    Promise.all(["Decide for me", "Stop the fight"].map(async (name) => (await button(name).boundingBox()).x));
  const before = await lefts();
  await button("End turn").click();
  await shows(page.locator(".question"), /Does Ann react/);
  assert.deepEqual(await lefts(), before);
  await offer("Parry").click();
  await shows(region("Log"), /Ann blocks with Parry/);
});

test("a scenario folds a finished encounter down to its last round", async (t) => {
  const story = `action party.add id=ann\naction battle.init enemies=rat\ntext "Quiet again."`;
  const files = { ...game(["volley"]), "mods/game/pit.scenario": story };
  const { page, button, region } = await open(t, files, { route: "scenario" });
  await button("Play").click();
  await shows(region("Story"), /Earlier rounds\s+round 4[^]*Rat falls[^]*Quiet again/i);
  await page.getByText("Earlier rounds").click();
  await shows(region("Story"), /round 1[^]*round 4/i);
});
