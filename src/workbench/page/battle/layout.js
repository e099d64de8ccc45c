// Where things go on the map, in metres.

/** @import {Keys, Point, Unit} from "../types.js" */

/** @type {(a: Point, b: Point) => number} */
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/**
 * `to`, or the nearest point to it that is within `reach` of `from`.
 * @param {Point} from
 * @param {Point} to
 * @param {number} reach
 */
export function within(from, to, reach) {
  const share = reach / distance(from, to);
  return share < 1 ? { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share } : to;
}

/**
 * Where a unit is. Those without a position stand in two lines.
 * @param {Unit} unit
 * @returns {Point}
 */
export const spot = ({ position, side, slot = 1 }) =>
  position ?? { x: side === "attacker" ? -4 : 4, y: (slot - 1) * 2.5 };

/**
 * The part of the field to show: twice as wide as it is high, with every unit and area in it.
 * @param {Unit[]} units
 * @param {Keys[]} areas
 */
export function frame(units, areas) {
  const corners = (/** @type {Keys} */ { at: { x, y }, radius }) =>
    [-radius, radius].map((step) => ({ x: x + step, y: y + step }));
  /** @type {Point[]} */
  const points = [
    ...units.map(spot),
    ...areas.flatMap((area) => (area.toward ? [area.at, area.toward] : corners(area))),
  ];
  const span = (/** @type {"x" | "y"} */ axis) =>
    [Math.min, Math.max].map((extreme) => extreme(...points.map((point) => point[axis])));
  const [left, right] = span("x");
  const [top, bottom] = span("y");
  const width = Math.max(right - left + 10, (bottom - top + 4) * 2, 18);
  return { x: (left + right - width) / 2, y: (top + bottom - width / 2) / 2, width, height: width / 2 };
}

/**
 * Moves points apart until they are about `gap` from each other.
 * @param {Point[]} points
 * @param {number} gap
 */
export function spreadOut(points, gap) {
  // The nudge parts points that coincide or stand in a row.
  const moved = points.map(({ x, y }, index) => ({ x: x + Math.cos(index) / 100, y: y + Math.sin(index) / 100 }));
  for (let pass = 0; pass < 20; pass++) {
    for (const a of moved) {
      for (const b of moved) {
        const apart = distance(a, b);
        if (apart === 0 || apart >= gap) continue;
        const [x, y] = [a.x - b.x, a.y - b.y].map((offset) => (offset * (gap / apart - 1)) / 2);
        a.x += x;
        a.y += y;
        b.x -= x;
        b.y -= y;
      }
    }
  }
  return moved;
}
