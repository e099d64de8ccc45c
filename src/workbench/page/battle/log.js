// Events as lines. A number that was worked out in steps opens to show them.

import { fill, h, table } from "../dom.js";
import { count, number, percent, signed, words } from "../format.js";
import { problemView } from "../problems.js";
import { effectText } from "../skills/card.js";
import { describeTerm, powerSteps } from "./power.js";

/** @import {Child} from "../dom.js" */
/** @import {Keys} from "../types.js" */

const PHASES = ["Start", "Calculation", "After calculation", "End"];
const MOST_LINES = 5000;

/** @type {(who: Keys) => HTMLElement} */
export const unit = (who) => h("span", { class: `name ${who.side ?? ""}` }, who.unit_name);
/** @type {(all: Keys[]) => Child} */
const units = (all) => all.flatMap((who, index) => [index > 0 && ", ", unit(who)]);
/** @type {(text: string) => HTMLElement} */
const bold = (text) => h("b", {}, text);
/** @type {(event: Keys) => HTMLElement} */
export const cause = (event) =>
  h(
    "span",
    {},
    event.unit && unit(event),
    event.unit && event.source_name && "’s ",
    event.source_name && bold(event.source_name),
  );
/** @type {(outcome: string) => HTMLElement} */
export const verdict = (outcome) => h("b", { class: outcome.toLowerCase() }, words(outcome.toLowerCase()));
/** @type {(point: Keys) => string} */
const point = ({ x, y }) => `(${number(x, 1)}, ${number(y, 1)})`;

/** @type {Record<string, (event: Keys) => Child[] | false>} */
const LINES = {
  diagnostic: (e) => [problemView(/** @type {import("../types.js").Problem} */ (e))],
  scene_entered: (e) => [`Scene: ${e.scene}`],
  text: (e) => [e.text],
  title: (e) => [e.text],
  notify: (e) => [e.text],
  choice: (e) => e.prompt && [e.prompt],
  chosen: (e) => [`› ${e.text}`],
  cue: (e) => [[e.command, ...e.values, ...Object.entries(e.arguments).map((pair) => pair.join("="))].join(" ")],
  expectation: (e) => [
    h("span", { class: e.passed ? "win" : "loss" }, e.passed ? "✓ " : "✗ failed: "),
    h("code", {}, e.condition),
  ],
  run_ended: () => ["The end"],
  skill_granted: (e) => [
    e.who ? `${e.who} learns ` : "New card: ",
    h("span", { class: "badge rarity", "data-rarity": e.rarity }, e.name),
  ],
  skill_removed: (e) => [`${e.who ?? "The collection"} loses `, bold(e.name)],
  collection_changed: (e) => [
    "Collection effect: ",
    ...e.totals.map((/** @type {any} */ total) => [...effectText(total), " "]),
  ],
  action_granted: (e) => ["New action card: ", bold(e.name)],
  action_equipped: (e) => [`${e.who} equips `, bold(e.name)],
  party_changed: (e) => [unit(e), e.joined ? " joins the party" : " leaves the party"],
  simulated: (e) => [`The allies win ${percent(e.win_rate)} of ${count(e.battles, "simulated battle")}`],
  buff_applied: (e) => [unit(e), " gains ", bold(e.name), e.stacks > 1 && ` ×${e.stacks}`],
  buff_removed: (e) => [
    unit(e),
    "’s ",
    bold(e.name),
    e.stacks ? ` drops to ×${e.stacks}` : e.expired ? " wears off" : " is gone",
  ],
  buff_resisted: (e) => [bold(e.name), " has no effect on ", unit(e)],
  log: (e) => [e.unit && [cause(e), ": "], e.text],
  battle_started: (e) => [`${words(e.mode)}: `, units(e.attackers), " against ", units(e.defenders)],
  phase: (e) => [`Phase ${e.number} · ${PHASES[e.number - 1]}`, e.attempt > 1 && ` · attempt ${e.attempt}`],
  power_changed: (e) => [cause(e), ": ", unit(e.target), " ", h("code", {}, describeTerm(e))],
  power_calculated: (e) => [unit(e), " has power ", bold(number(e.power, 0))],
  suppressed: (e) => [cause(e), ` silences the ${e.target_side}’s `, bold(e.target_name)],
  skill_lent: (e) => [cause(e), ": ", unit(e.target), " gains ", bold(e.target_name)],
  attempt_resolved: (e) => [
    `${number(e.attacker_total, 0)} against ${number(e.defender_total, 0)}: `,
    verdict(e.outcome),
  ],
  outcome_changed: (e) => [cause(e), " makes it a ", verdict(e.outcome), " for the attacker"],
  retry: (e) => [cause(e), " calls for a retry"],
  battle_ended: (e) => ["Result: ", verdict(e.outcome), " for the attacker"],
  round_started: (e) => [`Round ${e.round}`],
  turn_skipped: (e) => [unit(e), ` passes the turn (${e.reason})`],
  moved: (e) => e.from && [unit(e), ` moves to ${point(e.to)}`],
  charging: (e) => [unit(e), " charges ", bold(e.source_name)],
  ability_used: (e) => [
    unit(e),
    " uses ",
    bold(e.source_name),
    e.targets.length > 0 && " on ",
    units(e.targets),
    e.aim && e.targets.length === 0 && ` at ${point(e.aim)}`,
  ],
  ability_refused: (e) => [cause(e), ` is refused: ${e.reason}`],
  attack_rolled: (e) => [`${number(e.attack)} against `, unit(e.target), `’s ${number(e.defence)}: `, bold(e.result)],
  reacted: (e) => [
    unit(e),
    " reacts with ",
    bold(e.source_name),
    e.blocked && " and blocks",
    e.intercepted && " and takes the hit",
  ],
  damaged: (e) => [
    unit(e.target),
    " takes ",
    h("b", { class: "loss" }, number(e.amount)),
    ` ${e.damage_type ?? ""} damage`,
    e.source_name && ` from ${e.source_name}`,
    e.absorbed > 0 && `, ${number(e.absorbed)} absorbed`,
    ` (${number(e.health)} left)`,
  ],
  healed: (e) => [
    unit(e.target),
    " regains ",
    h("b", { class: "win" }, number(e.amount)),
    ` health (${number(e.health)} now)`,
  ],
  died: (e) => [unit(e), " falls"],
  summoned: (e) => [cause(e), " brings in ", unit(e.target), e.decoy && ", a decoy"],
  dismissed: (e) => [unit(e), " vanishes"],
  area_placed: (e) => [cause(e), ` covers a ${e.shape} of ${number(e.radius)} m`],
  area_triggered: (e) => [cause(e), " catches ", unit(e.target)],
};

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
  const content = LINES[event.type]?.(event);
  if (!content) return null;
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
    const skipped = more.length - MOST_LINES;
    if (skipped > 0) element.append(h("li", { class: "quiet" }, `${count(skipped, "earlier event")} left out`));
    for (const event of more.slice(-MOST_LINES)) {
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

  add(events);
  return { element, add, foldRounds };
}
