// Narrated events as a list. A number that was worked out in steps opens to show them.

import { fill, h, table } from "../dom.js";
import { count, number, signed, words } from "../format.js";
import { problemView } from "../problems.js";
import { linesView, MOST_EVENTS } from "./narration.js";
import { powerSteps } from "./power.js";

/** @import {Keys, Problem} from "../types.js" */

/** @type {(who: Keys) => HTMLElement} */
export const unit = (who) => h("span", { class: `name ${who.side ?? ""}` }, who.unit_name);
/** @type {(event: Keys) => HTMLElement} */
export const cause = (event) =>
  h(
    "span",
    {},
    event.unit && unit(event),
    event.unit && event.source_name && "’s ",
    event.source_name && h("b", {}, event.source_name),
  );
/** @type {(outcome: string) => HTMLElement} */
export const verdict = (outcome) => h("b", { class: outcome.toLowerCase() }, words(outcome.toLowerCase()));

/**
 * Steps that each give a running total, with how far each moved it.
 * @param {string} title
 * @param {{label: string, value: number}[]} steps
 */
function totalsTable(title, steps) {
  const row = (/** @type {Keys} */ { label, value }, /** @type {number} */ index) => [
    label,
    index > 0 && signed(value - steps[index - 1].value),
    number(value),
  ];
  return table([title, "Change", "Total"], steps.map(row));
}

/**
 * A table for each number of an event that was worked out in steps. Its last total is that number.
 * @param {Keys} event
 * @param {Keys[]} terms
 */
function explain(event, terms) {
  if (event.type === "attack_rolled") {
    return [totalsTable("Attack", event.attack_steps), totalsTable("Defence", event.defence_steps)];
  }
  if (event.type !== "power_calculated") return event.steps?.length ? [totalsTable("Step", event.steps)] : [];
  const own = terms.filter(({ target }) => target.side === event.side && target.slot === event.slot);
  const rows = powerSteps(event.base, own, event.variance).map(({ amount, source, value }) => [
    typeof source === "string" ? source : cause(source),
    amount,
    number(value),
  ]);
  return [table(["Step", "Change", "Total"], [["Power, with buffs", "", number(event.base)], ...rows])];
}

/**
 * @param {Keys} event
 * @param {Keys[]} terms
 */
function line(event, terms) {
  const content = event.type === "diagnostic" ? [problemView(/** @type {Problem} */ (event))] : linesView(event.lines);
  if (content.length === 0) return null;
  const tables = explain(event, terms);
  const attributes = { "data-event": event.type, "data-key": [event.type, event.side, event.slot].join() };
  if (tables.length === 0) return h("li", attributes, ...content);
  return h("li", attributes, h("details", {}, h("summary", {}, ...content), tables));
}

/** @param {Keys[]} [events] */
export function logView(events = []) {
  const element = h("ol", { class: "log" });
  /** @type {Keys[]} The changes to powers in the attempt under way. */
  let terms = [];

  /** @param {Keys[]} more */
  function add(more) {
    const skipped = more.length - MOST_EVENTS;
    if (skipped > 0) element.append(h("li", { class: "quiet" }, `${count(skipped, "earlier event")} left out`));
    for (const event of more.slice(-MOST_EVENTS)) {
      if (event.type === "phase" && event.number === 1) terms = [];
      if (event.type === "power_changed") terms.push(event);
      const item = line(event, terms);
      if (item) element.append(item);
    }
  }

  /** Puts away the rounds of each encounter that is over, but for its last. */
  function foldRounds() {
    /** @type {Element[]} */
    let earlier = [];
    /** @type {Element[]} */
    let latest = [];
    for (const item of [...element.children]) {
      const type = item.getAttribute("data-event");
      if (type === "round_started") {
        earlier.push(...latest);
        latest = [item];
      } else if (latest.length > 0) {
        latest.push(item);
      }
      if (type !== "battle_ended") continue;
      if (earlier.length > 0) {
        const rounds = h("ol", { class: "log" });
        earlier[0].before(h("li", { class: "folded" }, h("details", {}, h("summary", {}, "Earlier rounds"), rounds)));
        fill(rounds, earlier);
      }
      earlier = [];
      latest = [];
    }
  }

  /** @param {boolean} isHidden Whether to leave out the latest battle. */
  function hideFight(isHidden) {
    const items = [...element.children];
    const start = items.findLastIndex((item) => item.getAttribute("data-event") === "battle_started");
    for (const [at, item] of items.entries()) item.toggleAttribute("hidden", isHidden && at >= start);
  }

  add(events);
  return { element, add, foldRounds, hideFight };
}
