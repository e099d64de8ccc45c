// What each unit did with each ability in a simulation.

import { h, panel, quiet, table } from "../dom.js";
import { address, number, percent } from "../format.js";
import { unit } from "./log.js";
import { meter } from "./report.js";

/** @import {Keys} from "../types.js" */

/** @param {Keys} report Of a simulation. */
export function abilitiesPanel({ abilities, other_sources }) {
  /** @type {Keys[]} */
  const sources = [
    ...abilities.map((/** @type {Keys} */ row) => ({ ...row, kind: "ability", id: row.ability, holder: row })),
    ...other_sources,
  ];
  if (sources.length === 0) return null;
  const most = Math.max(...sources.map(({ damage }) => damage));
  const holderOf = (/** @type {Keys} */ { holder }) => JSON.stringify([holder?.side, holder?.slot, holder?.unit]);
  const byHolder = [...new Set(sources.map(holderOf))].map((holder) =>
    sources.filter((source) => holderOf(source) === holder).toSorted((a, b) => b.damage - a.damage),
  );
  const columns = Object.entries({ healing: "Healing", kills: "Kills", friendly_fire: "Friendly fire" }).filter(
    ([key]) => sources.some((source) => source[key] > 0),
  );
  const amount = (/** @type {number} */ value, decimals = 1) => value > 0 && number(value, decimals);
  const row = (/** @type {Keys} */ source, /** @type {number} */ index) => [
    index === 0 && source.holder && unit(source.holder),
    source.kind === "ability"
      ? h("a", { href: address("editor", "ability", source.id) }, source.name)
      : `${source.name} (${source.kind})`,
    h(
      "div",
      { class: `amount ${source.holder?.side ?? ""}` },
      source.damage > 0 && [h("span", {}, number(source.damage, 1)), meter(source.damage, most)],
    ),
    source.uses === 0 ? "never" : amount(source.uses, 2),
    typeof source.hit_rate === "number" && percent(source.hit_rate),
    ...columns.map(([key]) => amount(source[key], key === "kills" ? 2 : 1)),
  ];
  const headings = ["User", "Ability", "Damage", "Uses", "Hit", ...columns.map(([, heading]) => heading)];
  const rows = byHolder.flatMap((own) => own.map(row));
  return panel(
    "Damage by ability",
    h("div", { class: "wide-table" }, table(headings, rows)),
    quiet("Averages for one battle. Damage is the health that enemies lost."),
  );
}
