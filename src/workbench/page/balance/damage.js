// Which abilities carry a fight between the teams.

import { abilitiesPanel } from "../battle/abilities.js";
import { simulator } from "../battle/simulator.js";
import { button, h, quiet } from "../dom.js";
import { count, number, percent } from "../format.js";
import { problemView } from "../problems.js";
import { teamsInWords } from "./terms.js";

/** @import {Looks} from "../job.js" */
/** @import {Bench, Tool} from "./view.js" */

const USUAL_BATTLES = 1000;

/** @type {Looks["report"]} */
function reportView(report, { request }) {
  const { low, high } = report.intervals.win;
  const summary = quiet(
    report.battles < request.battles && `Stopped short of ${number(request.battles)}. `,
    `${teamsInWords(request.matchup)}: the attacker wins ${percent(report.win)} (${percent(low)} to ${percent(high)})`,
    ` of ${count(report.battles, "battle")} from seed ${report.seed}.`,
  );
  const none = h("p", { class: "empty" }, "Nobody used an ability. A clash has none: try the mode Encounter.");
  return [summary, ...report.diagnostics.map(problemView), abilitiesPanel(report) ?? none];
}

/**
 * @param {Bench} bench
 * @returns {Tool}
 */
export function damageTool({ setup, battles, start }) {
  const job = simulator("damage by ability", reportView);
  const request = async () => {
    const mode = setup.terms().mode ?? "encounter";
    return { matchup: { ...(await setup.matchup(mode)), mode }, battles: battles() ?? USUAL_BATTLES };
  };
  const measure = button("Measure", () => start(request), { class: "primary", disabled: true });
  const nothing = h("p", { class: "empty" }, "Pick two teams to see what each of their abilities does in a fight.");

  async function show() {
    measure.disabled = false;
    nothing.hidden = job.request() !== undefined;
    await job.refresh();
  }

  return {
    title: "Damage",
    controls: h("div", { class: "stack" }, measure),
    result: h("div", {}, nothing, job.element),
    job,
    needsTeams: true,
    show,
  };
}
