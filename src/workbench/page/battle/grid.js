// A ruleset's grid on the map. The middle of its first square is the origin.

import { svg } from "../dom.js";
import { distance } from "./layout.js";

/** @import {Grid, Point} from "../types.js" */

/**
 * The whole grid with a narrow margin, if it has edges.
 * @param {Grid} grid
 */
export function gridFrame({ square, columns, rows }) {
  if (columns === null || rows === null) return null;
  return { x: -0.6 * square, y: -0.6 * square, width: (columns + 0.2) * square, height: (rows + 0.4) * square };
}

/** @type {(grid: Grid, point: Point) => Point} */
export const middleOfSquare = ({ square }, { x, y }) => ({
  x: Math.round(x / square) * square,
  y: Math.round(y / square) * square,
});

/** @type {(points: Point[], to: Point) => Point} */
export const nearest = (points, to) => points.reduce((a, b) => (distance(b, to) < distance(a, to) ? b : a));

/**
 * @param {Grid} grid
 * @param {string} className
 * @param {Point} middle
 * @param {number} [reach] Metres that it takes in around that square. A diagonal step is one square.
 */
export function squareView({ square }, className, { x, y }, reach = 0) {
  const half = (Math.floor(reach / square) + 0.5) * square;
  return svg("rect", { class: className, x: x - half, y: y - half, width: 2 * half, height: 2 * half });
}

/**
 * The part of a box that the grid covers.
 * @param {Grid} grid
 * @param {{x: number, y: number, width: number, height: number}} box
 */
export function withinEdges({ square, columns, rows }, box) {
  return {
    ...box,
    ...(columns !== null && { x: -square / 2, width: columns * square }),
    ...(rows !== null && { y: -square / 2, height: rows * square }),
  };
}
