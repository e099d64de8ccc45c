// A finished battle: who won, and what went into each unit's number.

import { h, panel, quiet, table } from "../dom.js";
import { count, number, signed, words } from "../format.js";
import { problemView } from "../problems.js";
import { cause, unit, verdict } from "./log.js";
import { buffSteps, powerSteps } from "./power.js";

/** @import {Keys} from "../types.js" */

/**
 * @param {Keys} report With its `explanation`.
 * @param {HTMLElement} tools
 */
export function reportView(report, tools) {
  /** @type {Keys[]} */
  const explained = report.explanation.units;
  const most = Math.max(1, ...explained.flatMap(({ power, base }) => [power, base]));
  const team = (/** @type {string} */ side) =>
    h(
      "div",
      { class: `team ${side}` },
      h(
        "div",
        { class: "row total" },
        h("h4", { class: "grow" }, words(side)),
        h("strong", {}, number(report[side].total, 0)),
      ),
      explained.filter((member) => member.side === side).map((member) => unitView(member, most)),
    );
  const facts = [words(report.mode), `seed ${report.seed}`, count(report.attempts, "attempt")];
  return panel(
    "Result",
    report.diagnostics.map(problemView),
    h(
      "div",
      { class: "row" },
      h("h3", { class: "verdict grow" }, verdict(report.outcome), " for the attacker"),
      quiet(facts.join(" · ")),
      tools,
    ),
    h("div", { class: "halves" }, team("attacker"), team("defender")),
    quiet(
      report.mode === "clash" ? "Open a unit to see every factor of its power." : "The numbers are the health left.",
    ),
  );
}

/**
 * From a unit's base to its power in a clash, or to the health that it has left.
 * @param {Keys} member
 */
function stepsOf({ stat, base, buffs, buffed, terms, variance, power }) {
  const steps = buffSteps(base, buffs);
  if (number(steps.at(-1)?.value ?? base) !== number(buffed)) {
    steps.push({ amount: `set to ${number(buffed)}`, source: `the bounds of ${stat}`, value: buffed });
  }
  if (stat === "Power") return [...steps, ...powerSteps(buffed, terms, variance ?? 1)];
  if (power !== buffed) steps.push({ amount: signed(power - buffed), source: "lost in the fight", value: power });
  return steps;
}

/**
 * @param {Keys} member
 * @param {number} most
 */
function unitView(member, most) {
  const row = (/** @type {import("./power.js").Step} */ { amount, source, value }) => {
    if (typeof source === "string") return [amount, source, "", number(value)];
    const mod = h("span", { class: "place", title: source.file }, source.mod);
    return [amount, source.op ? source.name : cause(source), mod, number(value)];
  };
  const rows = [
    [number(member.base), `base ${member.stat}`, "", ""],
    ...stepsOf(member).map(row),
    [h("b", {}, `= ${number(member.power)}`), member.stat === "Power" ? "power" : "health left", "", ""],
  ];
  return h(
    "details",
    { class: "member", "data-key": `${member.side} ${member.slot}` },
    h("summary", {}, unit(member), meter(member.power, most), h("b", {}, number(member.power, 0))),
    table(["Amount", "From", "Mod", "Total"], rows),
    member.skipped.map((/** @type {Keys} */ { skill, reason }) => quiet(`No effect from ${skill}: ${reason}`)),
  );
}

/**
 * @param {number} value
 * @param {number} most
 */
export function meter(value, most) {
  return h("span", { class: "meter" }, h("i", { "--share": Math.max(0, Math.min(1, value / most || 0)) }));
}
