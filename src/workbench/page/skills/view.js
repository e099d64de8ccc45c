// The Skills view: the catalogue or the player's collection, as cards.

import { call, fieldsOf, latestOnly, read, status } from "../api.js";
import { chosenLanguage } from "../battle/narration.js";
import { button, fill, h, panel, quiet, segments, setOptions } from "../dom.js";
import { alphabetically, count, matcher, number, words } from "../format.js";
import { listbox } from "../listbox.js";
import { attempt, problemView } from "../problems.js";
import { redraw } from "../redraw.js";
import { recall, remember, remembered } from "../storage.js";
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
  const chosen = recall("card filters", { scope: status.save ? "collection" : "catalogue", type: "", rarity: "" });
  /** @type {Card[]} */
  let cards = [];
  /** @type {Set<string>} */
  let saved = new Set();
  /** @type {Map<string, boolean>} The cards that were put in the collection, or taken out, to see the effect. */
  const preview = new Map(recall("previewed cards", []));
  let studied = recall("studied card", "");

  const isCollected = (/** @type {string} */ id) => preview.get(id) ?? saved.has(id);
  /** @type {(card: Card) => import("./card.js").Mark | undefined} */
  const markOf = ({ id }) => {
    if (isCollected(id) !== saved.has(id)) return saved.has(id) ? "removed" : "added";
    return saved.has(id) && chosen.scope === "catalogue" ? "saved" : undefined;
  };

  const grid = listbox({
    label: "Cards",
    className: "cards",
    idOf: (/** @type {Card} */ card) => card.id,
    looksOf: (card) => [card, markOf(card)],
    draw: (card) => cardView(card, markOf(card)),
    onselect: showStudy,
    onpick: () => side.classList.add("raised"),
  });
  const oninput = () => showCards({ keepPlace: false });
  const search = remembered(
    "card search",
    h("input", { type: "search", placeholder: "Search cards", "aria-label": "Search cards", oninput }),
  );
  const orders = Object.keys(ORDERS).map((name) => [name]);
  const order = remembered("card order", setOptions(h("select", { "aria-label": "Sort", oninput }), orders));
  const language = h("select", { "aria-label": "Language", oninput: switchLanguage });
  const tally = h("span", { class: "quiet tally", role: "status" });
  const study = h("div");
  const plate = h("div", { class: "row" });
  const failure = h("div", { role: "alert" });
  const saveProblem = h("div", { role: "alert" });
  const nothing = h("p", { class: "empty" });
  const latestCards = latestOnly();
  const latestTotals = latestOnly();

  const filter = (/** @type {keyof chosen} */ key, /** @type {string} */ label, /** @type {string[][]} */ options) =>
    segments(label, options, chosen[key], (value) => {
      chosen[key] = value;
      remember("card filters", chosen);
      showCards({ keepPlace: false });
      if (key === "scope") attempt(failure, showTotals);
    });
  const scopes = filter("scope", "Show", [
    ["catalogue", "Catalogue"],
    ["collection", "Collection"],
  ]);
  const typeNames = (fieldsOf("skill").Type["x-choices"] ?? []).map((type) => [type, words(type)]);
  const types = filter("type", "Type", [["", "All"], ...typeNames]);
  const rarities = filter("rarity", "Rarity", [["", "Any rarity"], ...RARITIES.map((rarity) => [rarity, rarity])]);
  rarities.classList.add("rarities");
  for (const option of rarities.querySelectorAll("button")) option.dataset.rarity = option.dataset.value;

  const toolbar = h(
    "div",
    { class: "toolbar" },
    h("div", { class: "row" }, scopes, types, search, order),
    h("div", { class: "row" }, rarities, tally, language),
    saveProblem,
    failure,
  );
  const totals = panel("Collection effect", plate);
  totals.classList.add("plate");
  // On a narrow screen the study is a sheet that rises over the cards.
  const lower = () => side.classList.remove("raised");
  const close = button("✕", lower, { class: "plain lower", "aria-label": "Close the study" });
  const side = h("aside", { class: "side" }, close, panel("Card study", study));
  const pane = h("div", { class: "pane" }, toolbar, nothing, grid.element, totals);
  const element = h("div", { class: "skills" }, pane, side);
  element.addEventListener("keydown", (event) => {
    if (event.key === "Escape") lower();
  });

  /** @param {{keepPlace: boolean}} options */
  function showCards(options) {
    const matches = matcher(search.value);
    const inScope = cards.filter(({ id }) => chosen.scope === "catalogue" || isCollected(id));
    const shown = inScope
      .filter(({ type, rarity }) => type === (chosen.type || type) && rarity === (chosen.rarity || rarity))
      .filter((card) => matches(card.id, card.name, card.description, ...card.effects.map(({ name }) => name)))
      .sort(ORDERS[order.value]);
    fill(tally, shown.length < inScope.length && `${number(shown.length)} of `, count(inScope.length, "card"));
    fill(nothing, shown.length === 0 && (inScope.length ? "No card matches." : whyEmpty()));
    grid.setItems(shown, options);
    showStudy(shown.some(({ id }) => id === studied) ? studied : (shown[0]?.id ?? ""));
  }

  function whyEmpty() {
    if (cards.length === 0) return "No mod defines a skill yet. Make one in the Editor.";
    if (status.save?.problem) return "The save cannot be read, so its collection is not known.";
    return `The collection is empty. Add cards from the catalogue${status.save ? "" : ", or start with --save FILE"}.`;
  }

  /** @param {string} id */
  function showStudy(id) {
    const card = cards.find((card) => card.id === id);
    const toggle = () => {
      if (isCollected(id) === saved.has(id)) preview.set(id, !saved.has(id));
      else preview.delete(id);
      showPreview();
      study.querySelector("button")?.focus();
    };
    const collect = button(isCollected(id) ? "Uncollect" : "Collect", toggle, {
      title: "To see the effect. No save is changed.",
    });
    if (id !== studied) side.scrollTop = 0;
    studied = id;
    remember("studied card", id);
    grid.select(id);
    redraw(study, () => fill(study, card ? studyView(card, collect) : quiet("Pick a card to study it.")));
  }

  function showPreview() {
    remember("previewed cards", [...preview]);
    showCards({ keepPlace: true });
    attempt(failure, showTotals);
  }

  async function showTotals() {
    const collected = cards.filter(({ id }) => isCollected(id)).map(({ id }) => id);
    const skills = chosen.scope === "collection" ? collected : undefined;
    const effects = await latestTotals(call("page.totals", { language: language.value, skills }));
    const previewed = cards.filter(({ id }) => isCollected(id) !== saved.has(id)).length;
    const clear = () => {
      preview.clear();
      showPreview();
    };
    const source = skills ? `from ${count(skills.length, "collected card")}` : "with every card collected";
    const isUnknown = skills && status.save?.problem && previewed === 0;
    fill(
      plate,
      effects.length > 0 && effectList(effects),
      quiet(isUnknown ? "Not known" : [effects.length === 0 && "Nothing ", source]),
      previewed > 0 && button(`Clear the preview of ${count(previewed, "card")}`, clear, { class: "chip" }),
    );
  }

  function switchLanguage() {
    remember("language", language.value);
    return attempt(failure, show);
  }

  async function show() {
    const codes = [...new Set([status.language, "en", ...status.languages])];
    const languages = codes.map((code) => [code, languageName(code)]);
    setOptions(language, languages, chosenLanguage());
    saved = new Set(status.save?.skills);
    fill(saveProblem, status.save?.problem && problemView(status.save.problem));
    cards = await latestCards(read("page.cards", { language: language.value }));
    fill(failure);
    showCards({ keepPlace: true });
    await showTotals();
  }

  return { element, show };
}
