// How each class or character fares against each other.

import { h, panel, quiet } from "../dom.js";
import { count, percent } from "../format.js";

/** @import {Keys} from "../types.js" */

/**
 * A table for each mode.
 * @param {Keys[]} cells
 * @param {Keys[]} ranking Gives the names, and their order.
 */
export function versusPanels(cells, ranking) {
  const modes = [...new Set(cells.map(({ mode }) => mode))];
  return modes.map((mode) => {
    const own = cells.filter((cell) => cell.mode === mode);
    const title = modes.length > 1 ? `Who beats whom in a ${mode}` : "Who beats whom";
    const note = quiet("How often the row beats the column. A draw is half a win, and a figure in grey could be even.");
    return panel(title, h("div", { class: "wide-table" }, versusTable(own, ranking)), note);
  });
}

/**
 * @param {Keys[]} cells
 * @param {Keys[]} ranking
 */
function versusTable(cells, ranking) {
  const among = (/** @type {string} */ key) =>
    ranking.filter(
      ({ id }, at) => cells.some((cell) => cell[key] === id) && ranking.findIndex((row) => row.id === id) === at,
    );
  const columns = among("against");
  /** @type {(team: Keys, against: Keys) => HTMLElement} */
  function cellView(team, against) {
    const cell = cells.find((cell) => cell.team === team.id && cell.against === against.id);
    if (!cell) return h("td");
    const { win, interval, battles } = cell;
    const tone = interval.low > 0.5 ? "win" : interval.high < 0.5 ? "loss" : "draw";
    const title = `${team.name} against ${against.name}: ${percent(interval.low)} to ${percent(interval.high)}, in ${count(battles, "battle")}`;
    return h("td", { class: tone, title, "--lead": Math.abs(win - 0.5) * 2 }, percent(win, 0));
  }
  const headings = columns.map(({ name }) => h("th", { scope: "col" }, name));
  const rows = among("team").map((team) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, team.name),
      columns.map((against) => cellView(team, against)),
    ),
  );
  return h("table", { class: "versus" }, h("thead", {}, h("tr", {}, h("td"), headings)), h("tbody", {}, rows));
}
