// The page fits small screens and long lists.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, open, shows } from "./workbench.js";

/** Whether all of something is on screen, with nothing over its corners. */
const isInSight = (locator) =>
  locator.evaluate((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const corners = [document.elementFromPoint(left + 4, top + 4), document.elementFromPoint(right - 4, bottom - 4)];
    return corners.every((found) => element.contains(found));
  });

test("on a short laptop screen the card's text and the totals are both in sight", async (t) => {
  const { page, region } = await open(t, {}, { shipped: true, size: [1366, 650] });
  await page.locator(".card").nth(1).click();
  await shows(region("Collection effect"), /with every card/);
  for (const part of [
    page.locator(".study .description"),
    page.locator(".study > .row").last(),
    region("Collection effect"),
  ]) {
    assert.equal(await isInSight(part), true);
  }
});

test("on a phone a picked card's study rises into sight, and no view is wider than the screen", async (t) => {
  const { page, button, goTo } = await open(t, {}, { shipped: true, size: [390, 844] });
  await page.locator(".card").nth(1).click();
  assert.equal(await isInSight(page.locator(".study .description")), true);
  await button("Close the study").click();
  const views = {
    Skills: ".card",
    Editor: ".sheet",
    "Try it": ".chart",
    Battle: ".fighter",
    Balance: ".terms select",
    Scenario: ".story",
    Mods: ".mods",
  };
  for (const [view, drawn] of Object.entries(views)) {
    await goTo(view);
    await page.locator(drawn).filter({ visible: true }).first().waitFor();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390, view);
  }
});

test("at 1280×800 a practice fight's controls and its latest line are in sight together", async (t) => {
  const { page, button, field, region } = await open(t, {}, { shipped: true, route: "battle", size: [1280, 800] });
  await field("Seed").fill("1");
  await button("Practice").click();
  await button("End turn").click();
  await shows(region("Log"), / uses /);
  assert.equal(await page.locator(".page:visible").evaluate((view) => view.scrollTop), 0);
  for (const part of [button("Decide for me"), region("Log").locator("li").last()])
    assert.equal(await isInSight(part), true);
});

test("of 5,000 cards only those in view are drawn, End is one press, and a change redraws only its card", async (t) => {
  const Items = Array.from({ length: 5000 }, (_, index) => ({ Id: `s${index}`, Name: `Skill ${index}` }));
  const { page, write, region } = await open(t, { "mods/m/a.json": { Kind: "skill", Items } }, { colorScheme: "dark" });
  await shows(page.locator(".tally"), /5,000 cards/);
  await page.locator(".card").first().click();
  await page.keyboard.press("End");
  await page.keyboard.press("ArrowLeft");
  await shows(region("Card study"), /Skill 4998/);
  assert.equal(await isInSight(page.locator(".card:focus h3")), true);
  assert.ok((await page.locator(".card").count()) < 60);

  await page.locator(".card").evaluateAll((cards) => cards.map((card) => (card.isOld = true)));
  write("mods/m/patches/skill.json", { Id: "s4998", Description: "Changed." });
  await shows(page.locator(".card:focus"), /Changed\./);
  const redrawn = await page.locator(".card").evaluateAll((cards) => cards.filter((card) => !card.isOld).length);
  assert.equal(redrawn, 1);

  await page.locator(".skills .scroll").evaluate((list) => (list.scrollTop = list.scrollHeight / 2));
  await eventually(() => page.getByRole("option", { name: /Skill 2500/ }).count(), 1);
  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowDown");
  const first = await page.locator(".card").first().boundingBox();
  const below = await page.locator(".card:focus").boundingBox();
  assert.ok(Math.abs(below.x - first.x) < 5 && below.y > first.y + first.height);

  await page.keyboard.press("/");
  await page.keyboard.type("4997");
  while ((await page.locator(".card:focus").count()) === 0) await page.keyboard.press("Tab");
  await shows(page.locator(".card:focus"), /Skill 4997/);
});
