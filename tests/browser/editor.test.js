// No edit is lost: not the page's, not a text editor's, and not a mod's update.

import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, open, shows } from "./workbench.js";

const BO = `{ "Kind": "character", "Id": "bo", "Stats": {
  "STR": 1,
  "Health": 10
} }`;
const FILE = "mods/m/bo.json";
const stat = (page, code) => page.locator(`.entry[data-step=${code}] input`).last();

test("the page's stat and a text editor's two are all saved, also after a reload", async (t) => {
  const { page, text, write, button } = await open(t, { [FILE]: BO }, { route: "editor/character/bo" });
  await stat(page, "STR").fill("5");
  await page.reload();
  const edited = BO.replace(`"Health": 10`, `"Health": 20,\n  "INT": 3 // clever`);
  write(FILE, edited);
  await button("Keep my edits").click();
  await button("Save").click();
  await eventually(() => text(FILE), edited.replace(`"STR": 1`, `"STR": 5`));
  await eventually(() => button("Save").isDisabled(), true);
  assert.equal(await page.locator(":focus").innerText(), "Save");

  await stat(page, "STR").fill("6");
  write(FILE, `// unrelated\n${text(FILE)}`);
  await page.keyboard.press("Enter");
  await eventually(() => text(FILE), `// unrelated\n${edited.replace(`"STR": 1`, `"STR": 6`)}`);
  assert.equal(await page.locator(":focus").inputValue(), "6");
});

test("a true conflict shows both values, and either can be kept", async (t) => {
  const { page, text, write, button } = await open(t, { [FILE]: BO }, { route: "editor/character/bo" });
  const stats = (str, health) => BO.replace(": 1,", `: ${str},`).replace(": 10", `: ${health}`);
  await stat(page, "STR").fill("5");
  await stat(page, "Health").fill("50");
  write(FILE, stats(2, 20));
  await shows(page.locator(".sheet .banner"), /Stats › STR\s+5\s+2[^]*Stats › Health\s+50\s+20/);
  await button("Save").click();
  await button("Use the file’s").first().click();
  await eventually(() => button("Use the file’s").count(), 1);
  assert.equal(text(FILE), stats(2, 20));
  await button("Keep my edits").click();
  await eventually(() => stat(page, "STR").inputValue(), "2");
  await button("Save").click();
  await eventually(() => text(FILE), stats(2, 50));

  await stat(page, "STR").fill("7");
  write(FILE, stats(8, 50));
  await button("Use the file’s").waitFor();
  await button("Revert").click();
  assert.equal(await stat(page, "STR").inputValue(), "8");
  assert.equal(await page.locator(".sheet .banner").count(), 0);
});

/** Saves a STR of 5. The file is written, but the page hears of that only once the result is called. */
async function saveSlowly({ page, text, button }) {
  let answer;
  const held = new Promise((resolve) => (answer = resolve));
  let isFirst = true;
  await page.route("**/rpc", async (route) => {
    if (!isFirst || !route.request().postData().includes(`"page.save"`)) return route.continue();
    isFirst = false;
    const response = await route.fetch();
    await held;
    await route.fulfill({ response });
  });
  await stat(page, "STR").fill("5");
  await button("Save").click();
  await eventually(() => text(FILE), BO.replace(": 1,", ": 5,"));
  return answer;
}

test("a save that is asked for during another follows it", async (t) => {
  const opened = await open(t, { [FILE]: BO }, { route: "editor/character/bo" });
  const { page, text } = opened;
  const answer = await saveSlowly(opened);
  await stat(page, "STR").fill("6");
  await page.keyboard.press("Enter");
  answer();
  await eventually(() => text(FILE), BO.replace(": 1,", ": 6,"));
});

test("a value that changes in the form and on disk during a save is a conflict", async (t) => {
  const opened = await open(t, { [FILE]: BO }, { route: "editor/character/bo" });
  const { page, write } = opened;
  const answer = await saveSlowly(opened);
  await stat(page, "STR").fill("7");
  write(FILE, BO.replace(": 1,", ": 8,").replace(`"Stats"`, `"Name": "Bodo", "Stats"`));
  await shows(page.locator("h1"), /Bodo/);
  answer();
  await shows(page.locator(".sheet .banner"), /Stats › STR\s+7\s+8/);
});

test("edits outlive their definition's absence", async (t) => {
  const { page, write, remove } = await open(
    t,
    { [FILE]: BO, "mods/m/manifest.json": {} },
    { route: "editor/character/bo" },
  );
  await stat(page, "STR").fill("5");
  remove(FILE);
  await shows(page.locator(".sheet"), /unsaved edits are kept[^]*STR 5/);
  write(FILE, BO);
  await eventually(() => stat(page, "STR").inputValue(), "5");
});

test("a second row of one name, and an empty formula, are refused", async (t) => {
  const { page, text, button, field } = await open(t, { [FILE]: BO }, { route: "editor/character/bo" });
  await button("Add to Stats").click();
  await page.keyboard.type("STR");
  await shows(page.locator(".field[data-step=Stats]"), /two rows named STR/);
  await page.keyboard.press("Enter");
  await page.keyboard.type("2");
  await page.keyboard.press("Enter");
  await eventually(() => text(FILE), BO.replace(": 10", `: 10,\n  "STR2": 0`));

  await page.getByRole("link", { name: "Formulas" }).click();
  await button("New formula").click();
  await field("Name").fill("Empty");
  await button("Add").click();
  await shows(page.getByRole("dialog"), /Formula cannot be empty/);
});

const CLASSES = [
  { Kind: "ability", Id: "jab", Damage: "1", DamageType: "physical", OnCrit: "stun", RollsToHit: true },
  { Kind: "ability", Id: "kick", Statuses: ["stun"] },
  { Kind: "buff", Id: "stun" },
  { Kind: "class", Id: "monk", Abilities: ["jab"] },
];

test("Give to… joins an unsaved edit of that class", async (t) => {
  const { page, read, button, field } = await open(t, { "mods/m/a.json": CLASSES }, { route: "editor/class/monk" });
  await field("Level").fill("3");
  await page.getByRole("link", { name: "Abilities" }).click();
  await page.getByRole("option", { name: /Kick/ }).click();
  await shows(page.locator("h1"), /Kick/);
  await button("Give to…").click();
  await field("Kind").selectOption({ label: "Class" });
  await button("Give").click();
  await page.getByRole("link", { name: "Monk" }).click();
  await eventually(() => field("Level").count(), 2);
  await button("Save").click();
  await eventually(() => read("mods/m/a.json")[3].Abilities, [{ Ability: "jab", Level: 3 }, "kick"]);
});

test("✕ is offered only where it takes something away, and says why it is refused", async (t) => {
  const { read, write, button, region } = await open(t, { "mods/m/a.json": CLASSES }, { route: "editor/buff/stun" });
  await shows(region("Used by"), /Jab/);
  assert.equal(await button("Take it from jab").count(), 0);
  write("mods/m/b.json", "{ broken");
  await button("Take it from kick").click();
  await shows(region("Who has it"), /has errors[^]*b\.json:1/);
  write("mods/m/b.json", "[]");
  await button("Take it from kick").click();
  await shows(region("Who has it"), /Nobody yet/);
  assert.deepEqual(read("mods/m/a.json")[1], { Kind: "ability", Id: "kick" });
});

test("a zipped mod shows its original values, and its patch and its deletion are taken back", async (t) => {
  const PATCH = "mods/patches/ability.json";
  const source = (Damage) => ({ Kind: "ability", Id: "jab", Damage, DamageType: "physical" });
  const pack = ["pack", "source/z", "--output", "mods/z.zip"];
  const files = {
    "source/z/a.json": source("1"),
    "source/z/manifest.json": { version: "1" },
    "mods/m/manifest.json": {},
  };
  const { page, read, write, run, button, field } = await open(t, files, { route: "editor/ability/jab", before: pack });
  const damage = field("Damage").and(page.locator("input"));
  await damage.fill("2");
  await button("Save").click();
  await shows(page.locator(".original"), /Originally 1/);
  await button("Set back").click();
  await button("Save").click();
  await eventually(() => read(PATCH), null);
  write("source/z/a.json", source("9"));
  run(...pack);
  await eventually(() => damage.inputValue(), "9");

  await field("Mana cost").fill("4");
  await button("Save").click();
  await button("Take back the patch").waitFor();
  await button("Delete").click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await button("Restore jab").click();
  await eventually(() => field("Mana cost").inputValue(), "4");
  await button("Take back the patch").click();
  await button("Take it back").click();
  await eventually(() => field("Mana cost").inputValue(), "");
  assert.equal(read(PATCH), null);
});

test("the tester's odds follow a save, also of a named formula", async (t) => {
  const formula = (Formula) => ({ Kind: "formula", Id: "big", Formula });
  const files = { "mods/m/a.json": CLASSES, "mods/m/f.json": formula("100") };
  const { page, write, button, field, region } = await open(t, files, { route: "editor/ability/jab" });
  await button("Damage").click();
  await shows(region("Try it"), /Highest\s+1\s/);
  await field("Damage").and(page.locator("input")).fill("big");
  assert.doesNotMatch(await region("Try it").innerText(), /Highest/);
  await button("Save").click();
  await shows(region("Try it"), /Highest\s+100\s/);
  write("mods/m/f.json", formula("7"));
  await shows(region("Try it"), /Highest\s+7\s/);
});

test("a kind that a mod declares gets a tab and a form, and so does a script's Value", async (t) => {
  const files = {
    "mods/m/skills.json": `{ "Items": [ { "Id": "tutor", "Value": { "pupil": "tutor" } } ] }`,
    "mods/m/tutor.lua": `return { value_type = { keys = { pupil = "skill", bonus = "number?" } } }`,
  };
  const { page, text, write, button } = await open(t, files, { route: "editor/skill/tutor" });
  await page.locator("[data-step=Value] [data-step=bonus] input").fill("2");
  await button("Save").click();
  await eventually(() => text("mods/m/skills.json").includes(`{ "pupil": "tutor", "bonus": 2 }`), true);

  const fire = `{ "Kind": "element", "Id": "fire", "against": { "fire": 1 } }`;
  write("mods/m/fire.json", fire);
  write("mods/m/kinds.json", `{ "Kind": "kind", "Id": "element", "Keys": { "Against": "map<element, number>" } }`);
  await page.getByRole("link", { name: "Elements" }).click();
  await stat(page, "fire").fill("0.5");
  await button("Save").click();
  await eventually(() => text("mods/m/fire.json"), fire.replace(": 1", ": 0.5"));
});
