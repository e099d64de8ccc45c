// A finished battle: who won, and what went into each unit's number.

import { h, panel, quiet, table } from "../dom.js";
import { count, number, signed, words } from "../format.js";
import { cause, change, unit, verdict } from "./log.js";

/** @import {Keys} from "../types.js" */

/** The order in which a power takes its terms. Any other is a factor, and comes first. */
const LATE_TERMS = ["flat", "variance", "eliminated", "set"];

/** @param {Keys} report With its `explanation`. */
export function reportView(report) {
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
    h(
      "div",
      { class: "row" },
      h("h3", { class: "verdict grow" }, verdict(report.outcome), " for the attacker"),
      quiet(facts.join(" · ")),
    ),
    h("div", { class: "halves" }, team("attacker"), team("defender")),
    quiet(
      report.mode === "clash" ? "Open a unit to see every factor of its power." : "The numbers are the health left.",
    ),
  );
}

/**
 * @param {Keys} member
 * @param {number} most
 */
function unitView(member, most) {
  const origin = (/** @type {Keys} */ { mod, file }) => h("span", { class: "place", title: file }, mod);
  const amount = (/** @type {Keys} */ { op, value }) =>
    op === "=" ? `set to ${number(value)}` : op === "%" ? `${signed(value * 100)}%` : signed(value);
  const terms = (/** @type {(rank: number) => boolean} */ wanted) =>
    member.terms
      .filter((/** @type {Keys} */ term) => wanted(LATE_TERMS.indexOf(term.change)))
      .map((/** @type {Keys} */ term) => [change(term), cause(term), origin(term)]);
  const locked = terms((rank) => rank === 1);
  const drawn = member.variance === null ? [] : [[`×${number(member.variance, 4)}`, "variance", ""]];
  const rows = [
    [number(member.base), `base ${member.stat}`, ""],
    ...member.buffs.map((/** @type {Keys} */ buff) => [amount(buff), buff.name, origin(buff)]),
    ...terms((rank) => rank < 0),
    ...terms((rank) => rank === 0),
    ...(locked.length ? locked : drawn),
    ...terms((rank) => rank > 1),
    [h("b", {}, `= ${number(member.power)}`), member.variance === null ? "health left" : "power", ""],
  ];
  return h(
    "details",
    { class: "member" },
    h("summary", {}, unit(member), meter(member.power, most), h("b", {}, number(member.power, 0))),
    table(["Amount", "From", "Mod"], rows),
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
