// The card study: one card in full.

import { h } from "../dom.js";
import { address, words } from "../format.js";
import { diamonds, effectText, picture } from "./card.js";

/** @import {Card, Face} from "../types.js" */

/**
 * @param {Card} card
 * @param {HTMLElement} collect The button that adds it to the collection, or takes it out.
 */
export function studyView(card, collect) {
  const badges = [h("span", { class: "badge rarity" }, card.rarity), h("span", { class: "badge" }, words(card.type))];
  return h(
    "article",
    { class: "study stack", "data-rarity": card.rarity },
    h("div", { class: "framed" }, picture(card), diamonds(card.rarity)),
    h("h3", {}, card.name),
    h("div", { class: "row" }, badges, h("span", { class: "place" }, `#${card.id} · ${card.mod}`)),
    card.description && h("p", { class: "description" }, card.description),
    card.effects.length > 0 && [h("h4", {}, "Effects"), effectList(card.effects)],
    card.action && [h("h4", {}, "Grants the action"), actionCard(card.action)],
    h(
      "div",
      { class: "row" },
      h("a", { class: "button", href: address("editor", "skill", card.id) }, "Edit"),
      h("a", { class: "button", href: address("battle", "skill", card.id) }, "Try in battle"),
      collect,
    ),
  );
}

/** @param {import("../types.js").Effect[]} effects */
export function effectList(effects) {
  return h(
    "ul",
    { class: "effects" },
    effects.map((effect) => h("li", {}, effectText(effect))),
  );
}

/** @param {Face} action */
function actionCard(action) {
  return h(
    "a",
    { class: "action", "data-rarity": action.rarity, href: address("editor", "ability", action.id) },
    picture(action),
    h("div", {}, h("strong", {}, action.name), h("p", { class: "quiet" }, action.description)),
  );
}
