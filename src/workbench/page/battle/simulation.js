// Many battles: the rates, the margins as a chart, and battles worth a look.

import { chart } from "../chart.js";
import { button, figure, h, panel, quiet, table } from "../dom.js";
import { count, number, percent, signed, words } from "../format.js";
import { problemView } from "../problems.js";
import { abilitiesPanel } from "./abilities.js";
import { unit } from "./log.js";

/** @import {Keys} from "../types.js" */

const OUTCOMES = ["win", "draw", "loss"];

/**
 * @param {Keys} report
 * @param {object} about
 * @param {Keys | null | undefined} about.before The same run before the files last changed.
 * @param {number} about.asked How many battles were asked for.
 * @param {(seed: string) => void} about.replay
 */
export function simulationView(report, { before, asked, replay }) {
  const rate = (/** @type {string} */ outcome) => {
    const { low, high } = report.intervals[outcome];
    const moved = before && ` · ${signed((report[outcome] - before[outcome]) * 100, 1)} points since the edit`;
    return figure(words(outcome), h("span", { class: outcome }, percent(report[outcome])), [
      `${percent(low)} to ${percent(high)}`,
      moved,
    ]);
  };
  const means = ["attacker", "defender"].map((side) =>
    figure(`Mean ${side} total`, number(report[`mean_${side}_total`], 0)),
  );
  const share = (/** @type {number | null} */ value) => (value === null ? "–" : percent(value));
  const skills = report.skills.map((/** @type {Keys} */ row) => [
    row.name,
    unit(row),
    ...[row.fired, row.suppressed, row.win_when_fired].map(share),
  ]);
  const replays = Object.entries(report.replays).filter(([, battle]) => battle);
  return [
    panel(
      "Simulation",
      report.diagnostics.map(problemView),
      h("div", { class: "figures" }, OUTCOMES.map(rate), means),
      h(
        "div",
        { class: "rates" },
        OUTCOMES.map((outcome) => h("i", { class: outcome, "--share": report[outcome] })),
      ),
      chart("Battles by the attacker's margin", report.histogram.map(column), { edges: true }),
      quiet(
        report.battles < asked && `Stopped short of ${number(asked)}: `,
        `${count(report.battles, "battle")} from seed ${report.seed}, by the attacker’s total less the defender’s.`,
      ),
      h(
        "div",
        { class: "row" },
        h("h4", {}, "Replay"),
        replays.map(([name, battle]) => button(words(name), () => replay(String(battle.seed)), { class: "chip" })),
      ),
    ),
    skills.length > 0 && panel("Skills", table(["Skill", "Holder", "Fired", "Suppressed", "Wins when fired"], skills)),
    abilitiesPanel(report),
  ];
}

/**
 * @param {Keys} bin
 * @returns {import("../chart.js").Column}
 */
function column({ above, up_to, wins, draws, losses }) {
  const range = [above !== null && `above ${number(above)}`, up_to !== null && `up to ${number(up_to)}`];
  return {
    label: up_to === null ? "" : number(up_to),
    title: `${range.filter(Boolean).join(", ")}\n${number(wins)} won, ${number(draws)} drawn, ${number(losses)} lost`,
    parts: [
      ["win", wins],
      ["draw", draws],
      ["loss", losses],
    ],
  };
}
