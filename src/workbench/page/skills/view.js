// The Skills view: the catalogue or the player's collection, as cards.

import { call, fieldsOf, latestOnly, read, status } from "../api.js";
import { button, fill, h, panel, quiet, segments, setOptions } from "../dom.js";
import { alphabetically, count, matcher, number, words } from "../format.js";
import { listbox } from "../listbox.js";
import { problemView } from "../problems.js";
import { cardView, RARITIES } from "./card.js";
import { effectList, studyView } from "./study.js";

/** @import {Card, View} from "../types.js" */

/** @type {(a: Card, b: Card) => number} */
const byName = (a, b) => alphabetically(a.name, b.name);
/** @type {(a: Card, b: Card) => number} */
const byRarity = (a, b) => RARITIES.indexOf(a.rarity) - RARITIES.indexOf(b.rarity);

/** @type {Record<string, (a: Card, b: Card) => number>} */
const ORDERS = {
  "Rarest first": (a, b) => byRarity(b, a) || byName(a, b),
  "Commonest first": (a, b) => byRarity(a, b) || byName(a, b),
  Name: byName,
  Type: (a, b) => alphabetically(a.type, b.type) || byName(a, b),
  "Load order": () => 0,
};

/** @param {string} code */
function languageName(code) {
  try {
    return new Intl.DisplayNames([code], { type: "language" }).of(code) ?? code;
  } catch {
    return code;
  }
}

/** @returns {View} */
export function skillsView() {
  const chosen = { scope: status.save ? "collection" : "catalogue", type: "", rarity: "" };
  /** @type {Card[]} */
  let cards = [];
  /** @type {Set<string>} The save's cards, with those that were added or taken out to see the effect. */
  let collection = new Set();
  let saved = "";
  let studied = "";

  const grid = listbox({
    label: "Cards",
    className: "cards",
    idOf: (/** @type {Card} */ card) => card.id,
    draw: (card) => cardView(card, chosen.scope === "catalogue" && collection.has(card.id)),
    onselect: showStudy,
  });
  const search = h("input", {
    type: "search",
    placeholder: "Search cards",
    "aria-label": "Search cards",
    oninput: () => showCards(),
  });
  const order = h("select", { "aria-label": "Sort", onchange: () => showCards() });
  const language = h("select", { "aria-label": "Language", onchange: show });
  const [tally, study, plate] = [h("span", { class: "quiet tally", role: "status" }), h("div"), h("div")];
  const nothing = h("p", { class: "empty" });
  const [latestCards, latestTotals] = [latestOnly(), latestOnly()];
  const filter = (/** @type {keyof chosen} */ key, /** @type {string} */ label, /** @type {string[][]} */ options) =>
    segments(label, options, chosen[key], (value) => {
      chosen[key] = value;
      showCards();
      return key === "scope" && showTotals();
    });
  const types = (fieldsOf("skill").Type["x-choices"] ?? []).map((type) => [type, words(type)]);
  const rarities = filter("rarity", "Rarity", [["", "Any rarity"], ...RARITIES.map((rarity) => [rarity, rarity])]);
  rarities.classList.add("rarities");
  rarities.querySelectorAll("button").forEach((option) => (option.dataset.rarity = option.dataset.value));
  setOptions(
    order,
    Object.keys(ORDERS).map((name) => [name]),
  );

  const element = h(
    "div",
    { class: "skills" },
    h(
      "div",
      { class: "pane" },
      h(
        "div",
        { class: "toolbar" },
        h(
          "div",
          { class: "row" },
          filter("scope", "Show", [
            ["catalogue", "Catalogue"],
            ["collection", "Collection"],
          ]),
          filter("type", "Type", [["", "All"], ...types]),
          search,
          order,
          language,
        ),
        h("div", { class: "row" }, rarities, tally),
      ),
      nothing,
      grid.element,
    ),
    h("aside", { class: "pane side" }, panel("Card study", study), panel("Collection effect", plate)),
  );

  function showCards(keepPlace = false) {
    const matches = matcher(search.value);
    const inScope = cards.filter((card) => chosen.scope === "catalogue" || collection.has(card.id));
    const shown = inScope
      .filter(({ type, rarity }) => type === (chosen.type || type) && rarity === (chosen.rarity || rarity))
      .filter((card) => matches(card.id, card.name, card.description, ...card.effects.map(({ name }) => name)))
      .sort(ORDERS[order.value]);
    grid.setItems(shown, keepPlace);
    fill(tally, shown.length < inScope.length && `${number(shown.length)} of `, count(inScope.length, "card"));
    const whyEmpty = cards.length
      ? "The collection is empty. Add cards from the catalogue, or start with --save FILE."
      : "No mod defines a skill yet. Make one in the Editor.";
    fill(nothing, shown.length === 0 && (inScope.length ? "No card matches." : whyEmpty));
    showStudy(shown.some(({ id }) => id === studied) ? studied : (shown[0]?.id ?? ""));
  }

  /** @param {string} id */
  function showStudy(id) {
    const card = cards.find((card) => card.id === id);
    const toggle = () => {
      if (!collection.delete(id)) collection.add(id);
      showCards(true);
      study.querySelector("button")?.focus();
      return showTotals();
    };
    const collect = button(collection.has(id) ? "Uncollect" : "Collect", toggle, {
      title: "To see the effect. No save is changed.",
    });
    studied = id;
    grid.select(id);
    fill(study, card ? studyView(card, collect) : quiet("Pick a card to study it."));
  }

  async function showTotals() {
    const skills = chosen.scope === "collection" ? [...collection] : undefined;
    const totals = await latestTotals(call("page.totals", { language: language.value, skills }));
    fill(
      plate,
      status.save?.problem && problemView(status.save.problem),
      totals.length > 0 && effectList(totals),
      quiet(
        totals.length ? "" : "Nothing ",
        skills ? `from ${count(skills.length, "collected card")}` : "with every card collected",
      ),
    );
  }

  async function show() {
    const languages = [...new Set([status.language, "en", ...status.languages])];
    setOptions(
      language,
      languages.map((code) => [code, languageName(code)]),
    );
    if (saved !== JSON.stringify(status.save)) {
      saved = JSON.stringify(status.save);
      collection = new Set(status.save?.skills);
    }
    cards = await latestCards(read("page.cards", { language: language.value }));
    showCards(true);
    await showTotals();
  }

  return { element, show };
}
