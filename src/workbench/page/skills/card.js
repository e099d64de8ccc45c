// The parts of a card: its picture, its diamonds and its effects.

import { fieldsOf } from "../api.js";
import { h, svg } from "../dom.js";
import { signed, words } from "../format.js";

/** @import {Card, Effect, Face} from "../types.js" */

/** @typedef {keyof MARKS} Mark */

const MARKS = {
  saved: { text: "✓", title: "In the saved collection" },
  added: { text: "Preview", title: "Collected on this page only" },
  removed: { text: "Left out", title: "In the save, and left out on this page only" },
};

export const RARITIES = fieldsOf("skill").Rare["x-choices"] ?? [];

/**
 * @param {Card} card
 * @param {Mark | undefined} mark
 */
export function cardView(card, mark) {
  const [effect, ...more] = card.effects;
  return h(
    "div",
    { class: "card", "data-rarity": card.rarity, "data-id": card.id, "data-mark": mark },
    picture(card),
    mark && h("span", { class: "mark", title: MARKS[mark].title }, MARKS[mark].text),
    diamonds(card.rarity),
    h("h3", {}, card.name),
    h("span", { class: "kind" }, `${card.rarity} · ${words(card.type)}`),
    effect
      ? h("p", {}, effectText(effect), more.length > 0 && ` and ${more.length} more`)
      : h("p", { class: "quiet" }, card.description || (card.action && `Grants ${card.action.name}`)),
  );
}

/** @param {Effect} effect */
export function effectText({ name, value, percent }) {
  return [h("b", { class: value < 0 ? "loss" : "win" }, signed(value, 4) + (percent ? "%" : "")), ` ${name}`];
}

/** @param {string} rarity */
export function diamonds(rarity) {
  const lit = RARITIES.indexOf(rarity);
  const shapes = RARITIES.map((_, index) => h("i", { class: index <= lit ? "lit" : "" }));
  return h("span", { class: "diamonds", "aria-hidden": true }, shapes);
}

/**
 * A mod's picture is only ever the source of an image, where a browser runs none of its scripts.
 * @param {Face} face
 */
export function picture({ id, name, picture }) {
  const frame = h("div", { class: "picture" });
  const onerror = () => frame.replaceChildren(sigil(id, name));
  frame.append(picture ? h("img", { src: `.${picture}`, alt: "", loading: "lazy", onerror }) : sigil(id, name));
  return frame;
}

/**
 * An emblem that follows from the id, for a card without a picture.
 * @param {string} id
 * @param {string} name
 */
function sigil(id, name) {
  const hash = [...id].reduce((sum, letter) => Math.imul(sum ^ letter.charCodeAt(0), 16777619), 2166136261) >>> 0;
  const points = 5 + (hash % 5);
  const star = (/** @type {number} */ outer, /** @type {number} */ inner, /** @type {number} */ turn) =>
    Array.from({ length: points * 2 }, (_, index) => {
      const angle = ((index + turn) * Math.PI) / points;
      const radius = index % 2 ? inner : outer;
      return `${(Math.sin(angle) * radius).toFixed(1)},${(-Math.cos(angle) * radius).toFixed(1)}`;
    }).join(" ");
  return svg(
    "svg",
    { class: "sigil", viewBox: "-80 -60 160 120", "aria-hidden": true, "--hue": (hash >>> 8) % 360 },
    svg("polygon", { points: star(130, 34, 1), class: "rays" }),
    svg("circle", { r: 47, "stroke-dasharray": `1 ${3 + (hash % 4)}` }),
    svg("polygon", { points: star(43, 27 + ((hash >>> 4) % 9), 0) }),
    svg("circle", { r: 21, class: "core" }),
    svg("text", {}, name.match(/[\p{L}\p{N}]/u)?.[0].toUpperCase() ?? "✦"),
  );
}
