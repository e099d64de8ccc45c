// The engine's narrator, in the language that was chosen for the cards.

import { call, status } from "../api.js";
import { h } from "../dom.js";
import { words } from "../format.js";
import { recall } from "../storage.js";

/** @import {Child} from "../dom.js" */
/** @import {Keys} from "../types.js" */

/** So many fit in one request. */
const EVENTS_AT_ONCE = 1000;
/** A log shows no more than this, so earlier ones need no lines. */
export const MOST_EVENTS = 5000;

/** @type {Record<string, string>} */
const CLASSES = {
  quiet: "quiet",
  good: "win",
  bad: "loss",
  warning: "notable",
  attacker: "name attacker",
  defender: "name defender",
};
const RARITIES = ["uncommon", "rare", "epic", "legendary"];

export function chosenLanguage() {
  const chosen = recall("language", status.language);
  return ["en", ...status.languages].includes(chosen) ? chosen : status.language;
}

/**
 * Copies of the events, each with the `lines` that tell of it.
 * @param {Keys[]} events
 * @returns {Promise<Keys[]>}
 */
export async function narrated(events) {
  const told = events.map((event) => ({ ...event, lines: /** @type {Keys[]} */ ([]) }));
  for (let start = Math.max(0, events.length - MOST_EVENTS); start < events.length; start += EVENTS_AT_ONCE) {
    // How some events are worded depends on the battle that they are in.
    const frame = events.slice(0, start).filter(({ type }) => type === "battle_started" || type === "battle_ended");
    const before = frame.slice(-1);
    const batch = [...before, ...events.slice(start, start + EVENTS_AT_ONCE)];
    const { value } = await call("narrate_styled", { events: batch, language: chosenLanguage(), itemize: true });
    for (const line of value) {
      if (line.event >= before.length) told[start + line.event - before.length].lines.push(line);
    }
  }
  return told;
}

/** @type {(part: Keys) => Child} */
function partView({ text, tone, strong }) {
  if (RARITIES.includes(tone)) return h("span", { class: "badge rarity", "data-rarity": words(tone) }, text);
  if (!strong && !CLASSES[tone]) return text;
  return h(strong ? "b" : "span", { class: CLASSES[tone] }, text);
}

/** @type {(lines: Keys[]) => Child[]} */
export const linesView = (lines) => lines.flatMap(({ parts }, index) => [index > 0 && h("br"), ...parts.map(partView)]);
