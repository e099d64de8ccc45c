// The Balance view: rankings, damage by ability, and sweeps and tuning of one number.

import { fill, h, labelled, panel, setOptions } from "../dom.js";
import { address, number } from "../format.js";
import { attempt } from "../problems.js";
import { recall, remember, remembered } from "../storage.js";
import { damageTool } from "./damage.js";
import { numberTool } from "./number.js";
import { rankingTool } from "./ranking.js";

/** @import {Setup} from "../battle/setup.js" */
/** @import {longJob} from "../job.js" */
/** @import {Keys, View} from "../types.js" */
/**
 * @typedef {object} Tool
 * @property {string} title
 * @property {HTMLElement} controls
 * @property {HTMLElement} result
 * @property {ReturnType<typeof longJob>} job
 * @property {boolean} needsTeams
 * @property {(route: string[]) => Promise<void>} show
 */
/**
 * @typedef {object} Bench What the view gives its tools.
 * @property {Setup} setup
 * @property {() => number | undefined} battles How many the user asks for, if any.
 * @property {(request: () => Promise<Keys>) => Promise<void>} start Starts the tool's job, and stops the others'.
 */

const SIZES = [["", "Usual"], ...[100, 1000, 10000, 100000].map((size) => [String(size), number(size)])];

/**
 * @param {Setup} setup
 * @returns {View}
 */
export function balanceView(setup) {
  const battles = remembered("balance battles", setOptions(h("select"), SIZES));
  const place = setup.place([labelled("Battles", battles)]);
  const refused = h("div", { role: "alert" });
  /** @type {Bench} */
  const bench = { setup, battles: () => Number(battles.value) || undefined, start };
  /** @type {Record<string, Tool>} */
  const tools = { ranking: rankingTool(bench), damage: damageTool(bench), number: numberTool(bench) };
  let current = tools.ranking;
  const links = Object.entries(tools).map(([name, { title }]) =>
    h("a", { class: "chip", href: address("balance", name) }, title),
  );
  const controls = h("div");
  const result = h("div", { class: "stack" });
  const terms = h("div", { class: "stack terms" }, h("h2", {}, "The battles"), place.pickers, place.settings);
  const side = panel("Balance", h("nav", { class: "row", "aria-label": "Tools" }, links), controls, refused, terms);
  const element = h("div", { class: "page wide-right balance", "data-answers": true }, side, result);

  /** @type {Bench["start"]} */
  async function start(request) {
    const tool = current;
    const hasStarted = await attempt(refused, async () => tool.job.start(await request()));
    if (!hasStarted) return refused.scrollIntoView({ block: "nearest" });
    for (const other of Object.values(tools).filter((other) => other !== tool)) other.job.stop();
    await attempt(refused, () => tool.show([]));
    if (result.offsetTop > side.offsetTop + side.offsetHeight) result.scrollIntoView();
  }

  /** @param {string[]} route A tool, and what that takes. */
  async function show([wanted, ...rest]) {
    const name = Object.hasOwn(tools, wanted) ? wanted : recall("balance tool", "ranking");
    remember("balance tool", name);
    const tool = tools[name];
    current = tool;
    for (const [at, other] of Object.values(tools).entries()) links[at].ariaCurrent = other === tool ? "page" : null;
    if (controls.firstChild !== tool.controls) {
      fill(controls, tool.controls);
      fill(result, tool.result);
    }
    place.pickers.hidden = !tool.needsTeams;
    await place.show();
    await attempt(refused, () => tool.show(rest));
  }

  return { element, show };
}
