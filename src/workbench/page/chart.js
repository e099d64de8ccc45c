// A column chart, for dice and for battles.

import { h } from "./dom.js";

/**
 * @typedef {object} Column
 * @property {string} label What the axis shows under it.
 * @property {string} title What pointing at it shows.
 * @property {[string, number][]} parts The class and the size of each stacked part.
 */

/**
 * @param {string} description
 * @param {Column[]} columns
 * @param {{room?: number, edges?: boolean}} [axis] How many letters fit along it, and whether a label marks its
 *   column's upper edge.
 */
export function chart(description, columns, { room = 96, edges = false } = {}) {
  const tallest = Math.max(...columns.map(({ parts }) => parts.reduce((sum, [, size]) => sum + size, 0)));
  const longest = Math.max(...columns.map(({ label }) => label.length));
  const every = Math.ceil((columns.length * (longest + 2)) / room);
  const drawn = columns.map(({ label, title, parts }, index) =>
    h(
      "div",
      { class: "column", title },
      parts.map(([name, size]) => size > 0 && h("i", { class: name, "--share": size / tallest })),
      index % every === 0 && h("span", {}, label),
    ),
  );
  return h("div", { class: edges ? "chart edges" : "chart", role: "img", "aria-label": description }, drawn);
}
