// Picks the fighters of one side.

import { list } from "../api.js";
import { button, fill, h } from "../dom.js";
import { asOptions, words } from "../format.js";
import { redraw } from "../redraw.js";

/** @import {Definition, Fighter} from "../types.js" */

/** @type {(character: string) => Fighter} */
export const fighter = (character) => ({ character, skills: [], abilities: [] });

/**
 * A list that does something with what is picked, and then shows its label again.
 * @param {string} label
 * @param {string} text
 * @param {[string, Definition[], (id: string) => void][]} groups
 */
function picker(label, text, groups) {
  const select = h("select", { "aria-label": label }, h("option", { value: "" }, text));
  // Options are made on first use, as there may be thousands.
  const offer = () => {
    if (select.length > 1) return;
    for (const [title, definitions] of groups) {
      select.append(
        h(
          "optgroup",
          { label: title },
          asOptions(definitions).map(([value, name]) => h("option", { value }, name)),
        ),
      );
    }
  };
  // The arrow keys change a closed list at every step, so with them it takes Enter to pick.
  let browsing = false;
  const pick = () => {
    const title = select.selectedOptions[0].closest("optgroup")?.label;
    groups.find((group) => group[0] === title)?.[2](select.value);
  };
  select.addEventListener("focus", offer);
  select.addEventListener("pointerdown", offer);
  select.addEventListener("change", () => {
    if (!browsing) pick();
  });
  select.addEventListener("keyup", () => (browsing = false));
  select.addEventListener("blur", () => (browsing = false));
  select.addEventListener("keydown", (event) => {
    browsing = event.key !== "Enter" && event.key !== " " && !event.altKey;
    if (event.key === "Enter" && select.value) {
      event.preventDefault();
      pick();
    }
  });
  return select;
}

/**
 * @param {string} side
 * @param {Fighter[]} fighters It changes these in place.
 * @param {() => void} onchange
 */
export function teamPicker(side, fighters, onchange) {
  const element = h("div", { class: `team stack ${side}`, role: "group", "aria-label": words(side) });

  async function show() {
    const [characters, skills, abilities] = await Promise.all(["character", "skill", "ability"].map(list));
    draw(characters, skills, abilities);
  }

  /**
   * @param {Definition[]} characters
   * @param {Definition[]} skills
   * @param {Definition[]} abilities
   */
  function draw(characters, skills, abilities) {
    const nameIn = (/** @type {Definition[]} */ all, /** @type {string} */ id) =>
      all.find(({ Id }) => Id === id)?.Name ?? id;
    const change = (/** @type {() => unknown} */ act) => {
      act();
      onchange();
      draw(characters, skills, abilities);
      /** @type {HTMLElement} */ (element.lastElementChild).focus();
    };
    const extras = (/** @type {string[]} */ ids, /** @type {Definition[]} */ all) =>
      ids.map((id, at) =>
        button(`${nameIn(all, id)} ✕`, () => change(() => ids.splice(at, 1)), { class: "chip", title: "Take it away" }),
      );
    const row = (/** @type {Fighter} */ member, /** @type {number} */ slot) => {
      const name = nameIn(characters, member.character);
      const lend = picker(`Lend ${name} a skill or an ability`, "Lend…", [
        ["Abilities", abilities, (id) => change(() => member.abilities.push(id))],
        ["Skills", skills, (id) => change(() => member.skills.push(id))],
      ]);
      const remove = button("✕", () => change(() => fighters.splice(slot, 1)), {
        class: "plain",
        "aria-label": `Remove ${name}`,
      });
      const lent = [...extras(member.skills, skills), ...extras(member.abilities, abilities)];
      return h(
        "div",
        { class: "fighter row" },
        h("strong", { class: "grow" }, name),
        lend,
        remove,
        lent.length > 0 && h("div", { class: "row lent" }, lent),
      );
    };
    const add = picker(`Add ${side}`, "Add a character…", [
      ["Characters", characters, (id) => change(() => fighters.push(fighter(id)))],
    ]);
    redraw(element, () => fill(element, h("h4", {}, words(side)), fighters.map(row), add));
  }

  return { element, show };
}
