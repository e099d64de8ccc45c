// The units of an encounter with all that is known of them, and what lies on the field as a whole.

import { read } from "../api.js";
import { h } from "../dom.js";
import { count, number } from "../format.js";
import { problemsOf } from "../problems.js";
import { unit as unitName } from "./log.js";
import { isSame } from "./map.js";
import { chosenLanguage } from "./narration.js";
import { meter } from "./report.js";

/** @import {Child} from "../dom.js" */
/** @import {Fight, Keys, Shown, Unit} from "../types.js" */
/** @import {Marks} from "./map.js" */

/** A resource with more than this at most is a tally, and its maximum is not worth showing. */
const LARGEST_POOL = 998;

/** @type {(units: Unit[]) => HTMLElement} */
export const rosterView = (units) =>
  h(
    "ul",
    { class: "roster", "aria-label": "Units", tabindex: 0 },
    units.map((unit) => h("li", { class: classesOf(unit) }, unitLines(unit))),
  );

/**
 * The two sides facing each other, for a fight in which nobody has a position.
 * @param {Fight} fight
 * @param {Marks} marks
 */
export function boardView({ units, decision }, { targets, picked, onunit }) {
  /** @param {Unit} unit */
  function tile(unit) {
    const isTarget = targets.some((other) => isSame(other, unit));
    const states = [
      classesOf(unit),
      decision && isSame(unit, decision) && "active",
      isTarget && "target",
      picked.some((other) => isSame(other, unit)) && "picked",
    ];
    const onclick = isTarget ? () => onunit(unit) : null;
    return h("li", { class: states.filter(Boolean).join(" "), onclick }, unitLines(unit));
  }
  const rank = (/** @type {Unit} */ unit) => (unit.standing ? Number(unit.benched) : 2);
  const team = (/** @type {string} */ side) =>
    units.filter((unit) => unit.side === side).toSorted((a, b) => rank(a) - rank(b));
  const sides = ["attacker", "defender"].map((side) => h("ul", {}, team(side).map(tile)));
  return h("div", { class: "roster board", role: "group", "aria-label": "Units", tabindex: 0 }, sides);
}

/**
 * The buffs that cover a side or the field, and what scripts show of the fight.
 * @param {Fight} fight
 */
export function fieldState({ effects, shown }) {
  const effect = (/** @type {Keys} */ { buff, name, side, stacks, rounds }) =>
    buffBadge({ buff, name, stacks }, [side && `on the ${side}s`, rounds && count(rounds, "round")]);
  return h("div", { class: "row field-state" }, effects.map(effect), shown.map(shownView));
}

/** @type {(unit: Unit) => string} */
const classesOf = ({ side, standing, benched }) =>
  [side, !standing && "fallen", benched && "benched"].filter(Boolean).join(" ");

/** @type {(label: string, value: Child) => HTMLElement} */
const fact = (label, value) => h("span", { class: "fact" }, `${label} `, h("b", {}, value));

/** @type {(shown: Shown) => HTMLElement} */
const shownView = ({ name, text }) => fact(name, text || "–");

/** @type {(timer: Keys | null) => string | null} */
const timeLeft = (timer) => timer && count(timer.turns_left, "turn");

/**
 * Its description is fetched when it is first pointed at.
 * @param {Keys} buff
 * @param {unknown[]} notes
 */
function buffBadge({ buff, name, stacks }, notes) {
  const text = [stacks > 1 ? `${name} ×${stacks}` : name, ...notes].filter(Boolean).join(" · ");
  const badge = h("span", { class: "badge", onpointerenter: describe }, text);
  async function describe() {
    /** @type {Keys[]} */
    const all = await read("list", { kind: "buff", language: chosenLanguage() }).catch(problemsOf);
    badge.title = all.find(({ Id }) => Id === buff)?.Description ?? "";
  }
  return badge;
}

/** @param {Unit} unit */
function unitLines(unit) {
  const pools = [
    { name: "Mana", ...unit.mana },
    { name: "Energy", ...unit.energy },
  ];
  const pool = (/** @type {Keys} */ { name, current, max }) =>
    max > 0 && fact(name, `${number(current, 0)}/${number(max, 0)}`);
  const tally = (/** @type {Keys} */ { name, current }) => current !== 0 && fact(name, number(current, 0));
  const { down, stunned, rooted, sneaking } = unit;
  const states = Object.entries({ down, stunned, rooted, sneaking, "on the bench": unit.benched });
  const facts = [
    unit.position && !unit.benched && fact("at", `${number(unit.position.x, 1)}, ${number(unit.position.y, 1)}`),
    ...pools.map(pool),
    ...unit.resources.map((resource) => (resource.max > LARGEST_POOL ? tally : pool)(resource)),
    unit.barrier > 0 && fact("Barrier", number(unit.barrier, 0)),
    ...unit.shown.map(shownView),
    ...states.map(([state, isSo]) => isSo && h("i", {}, state)),
    unit.charged && h("span", { class: "badge charged" }, `${unit.charged} charged`),
    ...unit.buffs.map((buff) => buffBadge(buff, [timeLeft(buff.timer)])),
    ...unit.cooldowns.map((cooldown) => h("span", { class: "fact" }, `${cooldown.name} in ${timeLeft(cooldown)}`)),
  ];
  const heading = h(
    "div",
    { class: "row" },
    h("span", { class: "slot" }, unit.slot),
    h("span", { class: "grow" }, unitName(unit)),
    `${number(unit.health.current, 0)} / ${number(unit.health.max, 0)}`,
  );
  if (!unit.standing) return [heading];
  return [heading, meter(unit.health.current, unit.health.max), h("p", { class: "row quiet" }, facts)];
}
