// What the page says is true now, and every explanation adds up.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, open, shows } from "./workbench.js";

const GAME = {
  "mods/m/all.json": [
    { Kind: "skill", Id: "surge", Value: 1, Effects: [{ Key: "luck", Value: 0.004, Percent: true }] },
    { Kind: "skill", Id: "spare", Effects: [{ Key: "luck", Value: 1, Percent: true }] },
    { Kind: "ability", Id: "bolt", Damage: "3", DamageType: "magical", ManaCost: 5 },
    { Kind: "character", Id: "ann", Power: 100, Skills: ["surge"] },
    { Kind: "character", Id: "bob", Power: 100 },
    { Kind: "character", Id: "rat", Health: 20 },
  ],
  "mods/m/surge.lua": "return {\n  get_power_modifier = function(self) return 1 + self.value end,\n}",
};

test("a script that fails in a fight shows its line, until it is fixed", async (t) => {
  const script = GAME["mods/m/surge.lua"];
  const files = { ...GAME, "mods/m/surge.lua": script.replace("value", "valeu") };
  const { page, write, button, region } = await open(t, files, { route: "battle" });
  await button("Fight").click();
  await shows(region("Result"), /Error[^]*surge\.lua:2/);
  await shows(page.locator(".health"), /1 error/);
  write("mods/m/surge.lua", script);
  await shows(region("Result"), /Win for the attacker/);
  await shows(page.locator(".health"), /No problems/);
  await eventually(() => region("Result").locator(".problem").count(), 0);
});

test("previewed cards are told from saved ones, a small effect is not 0, and a damaged save is not empty", async (t) => {
  const { page, write, button, region } = await open(
    t,
    { ...GAME, "gift.scenario": "action character.add_skill skill_id=surge" },
    { before: ["run", "gift.scenario", "--save", "save.json", "--mods", "mods"], args: ["--save", "save.json"] },
  );
  await shows(region("Collection effect"), /\+0\.004% luck/i);
  await button("Catalogue").click();
  await page.getByRole("option", { name: /Spare/ }).click();
  await button("Collect").click();
  await eventually(() => page.locator(".mark").allInnerTexts(), ["Preview", "✓"]);
  await button("Collection").click();
  await eventually(() => page.locator(".mark").allInnerTexts(), ["Preview"]);
  await button("Clear the preview of 1 card").click();

  write("save.json", "{ damaged");
  await shows(page.locator(".skills"), /this save is damaged[^]*cannot be read/);
  await shows(page.locator(".health"), /1 error/);
});

test("while a reload is held up, Mods describes the files on disk", async (t) => {
  const { page, write, region } = await open(t, { ...GAME, "mods/m/old.json": "{ broken" }, { route: "mods" });
  await shows(region("Diagnostics"), /old\.json/);
  write("mods/other/new.json", "{ broken");
  write("mods/other/spare.json", { Kind: "skill", Id: "spare" });
  write("mods/m/old.json", "[]");
  await shows(region("Conflicts"), /spare/);
  await shows(region("Diagnostics"), /No others/);
  await shows(page.locator(".health"), /1 error/);
});

test("Try it takes lvl, and names a stat that nothing knows", async (t) => {
  const { page, field, region } = await open(t, GAME, { route: "try" });
  await field("Formula").fill("lvl*2");
  await field("With stats").fill("lvl=6, Pwer=3");
  await page.keyboard.press("Enter");
  await shows(region("Try it"), /unknown stat Pwer[^]*Highest\s+12/);
});

test("Try in battle leaves the user's teams, and stages a fight in which it can act", async (t) => {
  const { page, field, region, goTo } = await open(t, GAME, { route: "battle" });
  await field("Add attacker").focus();
  await field("Add attacker").selectOption("bob");
  const teams = () => page.locator(".fighter strong").allInnerTexts();
  await eventually(teams, ["Ann", "Bob", "Bob"]);
  await goTo("Editor");
  await page.getByRole("link", { name: "Try in battle" }).click();
  await page.getByText("Bolt is lent to Rat, with 25 mana to pay for it").waitFor();
  await page.getByRole("button", { name: /^Bolt/ }).click();
  await shows(region("Log"), /uses Bolt on Rat 2\s+Rat 2 takes 3 magical/);
  assert.deepEqual(await teams(), ["Ann", "Bob", "Bob"]);

  await goTo("Skills");
  await page.getByRole("option", { name: /Spare/ }).click();
  await page.getByRole("link", { name: "Try in battle" }).click();
  await shows(region("Teams"), /Spare takes no part in battles/);
});

/** Each explained line or unit: its heading, and the cells of each of its tables. */
const explanations = (page) =>
  page.locator("main > :not([hidden]) details:has(> table)").evaluateAll((all) =>
    all.map((details) => ({
      type: details.parentElement.dataset.event ?? "unit",
      heading: details.querySelector("summary").textContent,
      tables: [...details.querySelectorAll("tbody")].map((body) =>
        [...body.rows].map((row) => [...row.cells].map((cell) => cell.textContent)),
      ),
    })),
  );

const numberIn = (text) =>
  Number(
    text
      .replaceAll(",", "")
      .replace("−", "-")
      .match(/-?[\d.]+/)[0],
  );

/** Does what a cell says, as a reader with a calculator would. */
function apply(total, change) {
  if (change === "eliminated") return 0;
  if (change.startsWith("set to")) return numberIn(change);
  if (change.includes("% of")) return total + (numberIn(change) / 100) * numberIn(change.split("of")[1]);
  return /^(×|variance)/.test(change) ? total * numberIn(change) : total + numberIn(change);
}

function assertAddsUp(start, changes, shown, context) {
  const total = changes.reduce(apply, start);
  // A line's own number may be rounded to a whole one.
  assert.ok(
    Math.abs(total - shown) <= 0.51 + Math.abs(shown) * 1e-3,
    `${total} is not ${shown}: ${JSON.stringify(context)}`,
  );
}

const NUMBERS = {
  attack_rolled: /\((-?[\d.]+) against (-?[\d.]+)\)/,
  damaged: /takes ([\d.,]+)/,
  healed: /heals ([\d.,]+)/,
  power_calculated: /has power ([\d.,]+)/,
};

test("an attack's why has its range, quirk, cover and saving stat, and a charge is shown", async (t) => {
  const shot = {
    Kind: "ability",
    RollsToHit: true,
    Attack: "10",
    Damage: "1",
    DamageType: "ranged",
    RangeType: "ranged",
  };
  const files = {
    "mods/m/all.json": [
      { Kind: "ruleset", Id: "default", StartDistance: 8, SaveRoll: "6", Quirks: { steady: { Attack: "3" } } },
      { ...shot, Id: "bolt", Defence: "5", Quirks: ["steady"], RangeBands: { short: -1 }, ChargedDamage: "9" },
      { ...shot, Id: "hex", SavingThrow: "WILL" },
      { Kind: "character", Id: "ann", Health: 30, Abilities: ["bolt", "hex"] },
      { Kind: "character", Id: "rat", Health: 30, Cover: 2, WILL: 1, Movement: 0 },
    ],
  };
  const { page, button, target, region } = await open(t, files, { route: "battle" });
  const offer = (name) => page.locator(".offers button", { hasText: name });
  await button("Practice").click();
  await button("Charge Bolt").click();
  await shows(page.locator(".roster"), /Bolt charged/);
  await shows(offer("Bolt"), /charged · 9\sdamage/);
  await offer("Bolt").click();
  await target("Rat").click();
  await region("Log").getByText("12 against").click();
  await shows(region("Log"), /steady\s+\+3\s+13\s+short range\s+−1\s+12[^]*Cover 2\s+\+2\s+7/);
  await offer("Hex").click();
  await target("Rat").click();
  await region("Log").getByText("10 against").click();
  await shows(region("Log"), /WILL 1\s+\+1\s+7/);
  assert.equal(await page.locator(".roster .charged").count(), 0);
});

test("every explanation adds up to its number, over whole fights of the shipped mods", async (t) => {
  const { page, call, button, field, region } = await open(t, {}, { route: "battle", shipped: true });
  const characters = (await call("list", { kind: "character" })).result;
  const having = (stat) => characters.filter((one) => one[stat] ?? one.Stats[stat]).map(({ Id }) => Id);
  const skills = (await call("list", { kind: "skill" })).result.filter(({ GrantsAction }) => !GrantsAction);
  const seen = new Set();
  for (let seed = 1; seed <= 12; seed++) {
    const isClash = seed > 4;
    const ids = having(isClash ? "Power" : "Health");
    const fighter = (slot) => ({
      character: ids[(seed * 8 + slot) % ids.length],
      skills: isClash ? [0, 1].map((at) => skills[(seed * 16 + slot * 2 + at) % skills.length].Id) : [],
      abilities: [],
    });
    const teams = { attacker: [0, 1, 2, 3].map(fighter), defender: [4, 5, 6, 7].map(fighter) };
    await page.evaluate((stored) => sessionStorage.setItem("teams", JSON.stringify(stored)), teams);
    await page.reload();
    await field("Seed").fill(String(seed));
    await button("Fight").click();
    await shows(region("Result"), new RegExp(`seed ${seed} `));
    const rolls = await page.locator("[data-event=attack_rolled]").count();
    const all = await explanations(page);
    assert.equal(all.filter(({ type }) => type === "attack_rolled").length, rolls);
    for (const explanation of all) {
      const { type, heading, tables } = explanation;
      seen.add(type);
      if (type === "unit") {
        const amounts = tables[0].map(([amount]) => amount);
        assertAddsUp(numberIn(amounts[0]), amounts.slice(1, -1), numberIn(amounts.at(-1)), explanation);
        continue;
      }
      const numbers = heading.match(NUMBERS[type]).slice(1);
      if (heading.includes(" saves (")) numbers.reverse();
      for (const [index, shown] of numbers.entries()) {
        const [first, ...rest] = tables[index];
        assertAddsUp(
          numberIn(first[2]),
          rest.map(([, change]) => change),
          numberIn(shown),
          explanation,
        );
      }
    }
  }
  assert.deepEqual([...seen].sort(), [...Object.keys(NUMBERS), "unit"].sort());
});
