// The units of an encounter, with their health, pools and buffs.

import { h } from "../dom.js";
import { count, number } from "../format.js";
import { unit as unitName } from "./log.js";
import { meter } from "./report.js";

/** @import {Unit} from "../types.js" */

/** @type {(units: Unit[]) => HTMLElement} */
export const rosterView = (units) =>
  h("ul", { class: "roster", "aria-label": "Units", tabindex: 0 }, units.map(unitRow));

/** @param {Unit} unit */
function unitRow(unit) {
  const pools = Object.entries({ mana: unit.mana, energy: unit.energy }).filter(([, { max }]) => max > 0);
  const facts = [
    unit.position && `at ${number(unit.position.x, 1)}, ${number(unit.position.y, 1)}`,
    ...pools.map(([pool, { current, max }]) => `${pool} ${number(current, 0)}/${number(max, 0)}`),
    unit.barrier > 0 && `barrier ${number(unit.barrier, 0)}`,
    unit.sneaking && "sneaking",
  ];
  const buffs = unit.buffs.map(({ name, stacks }) =>
    h("span", { class: "badge", title: count(stacks, "stack") }, name, stacks > 1 && ` ×${stacks}`),
  );
  const charge = unit.charged && h("span", { class: "badge charged" }, `${unit.charged} charged`);
  return h(
    "li",
    { class: `${unit.side}${unit.standing ? "" : " fallen"}` },
    h(
      "div",
      { class: "row" },
      h("span", { class: "slot" }, unit.slot),
      h("span", { class: "grow" }, unitName(unit)),
      `${number(unit.health.current, 0)} / ${number(unit.health.max, 0)}`,
    ),
    unit.standing && [
      meter(unit.health.current, unit.health.max),
      h("p", { class: "row quiet" }, facts.filter(Boolean).join(" · "), charge, buffs),
    ],
  );
}
