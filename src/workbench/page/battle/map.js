// The field of an encounter, in metres.

import { fill, svg } from "../dom.js";
import { number } from "../format.js";
import { areaPreview, areaViews } from "./areas.js";
import { gridFrame, middleOfSquare, nearest, squareView, withinEdges } from "./grid.js";
import { distance, frame, spot, spreadOut, within } from "./layout.js";

/** @import {Fight, Offer, Point, Unit, UnitRef} from "../types.js" */

/**
 * @typedef {object} Marks
 * @property {number} reach Metres to show around whoever decides.
 * @property {Offer | undefined} offer The ability being aimed. Without one, a point is a move within that reach.
 * @property {UnitRef[]} targets The units that can be picked.
 * @property {UnitRef[]} picked
 * @property {(unit: Unit) => void} onunit
 * @property {((point: Point) => void) | undefined} onpoint Absent if a point is of no use now.
 */

/** The side of a grid's square, in the units that tokens and labels are measured in. */
const SQUARE_SIZE = 40;

/** Keeps the ids in each map its own. */
let maps = 0;

/** @type {(a: UnitRef, b: UnitRef) => boolean} */
export const isSame = (a, b) => a.side === b.side && a.slot === b.slot;

/**
 * @param {Fight} fight
 * @param {Marks} marks
 */
export function mapView(fight, { reach, offer, targets, picked, onunit, onpoint }) {
  const { areas, decision, grid } = fight;
  const units = fight.units.filter((unit) => !unit.benched);
  const placed = areas.filter((area) => area.at);
  const box = (grid && gridFrame(grid)) ?? frame(units, placed);
  const { width } = box;
  /** The metres in one of the units that tokens and labels are measured in. */
  const pixel = grid ? grid.square / SQUARE_SIZE : width / Math.min(600, innerWidth);
  const standing = units.filter((unit) => unit.standing);
  const apart = grid ? standing.map(spot) : spreadOut(standing.map(spot), 30 * pixel);
  const drawnAt = (/** @type {Unit} */ unit) => apart[standing.indexOf(unit)] ?? spot(unit);
  const find = (/** @type {UnitRef | null | undefined} */ who) => units.find((unit) => who && isSame(unit, who));
  const decider = find(decision);
  const attacker = find(decision?.threat?.attacker);
  const victim = find(decision?.threat?.target);
  const ruler = svg("g", { class: "ruler" });

  /**
   * Whether a unit's name would run into another token or name.
   * @param {Unit} unit
   */
  function isCrowded(unit) {
    const half = (/** @type {Unit} */ { unit_name }) => unit_name.length * 3.4;
    return standing.some((other) => {
      const across = Math.abs(drawnAt(other).x - drawnAt(unit).x) / pixel;
      const down = (drawnAt(other).y - drawnAt(unit).y) / pixel;
      const meetsName = Math.abs(down) < 12 && across < half(unit) + half(other);
      return other !== unit && (meetsName || (down > 4 && down < 44 && across < half(unit) + 14));
    });
  }

  /** @param {Unit} unit */
  function token(unit) {
    const { x, y } = drawnAt(unit);
    const { current, max } = unit.health;
    const isTarget = targets.some((target) => isSame(target, unit));
    const states = [
      unit.side,
      !unit.standing && "fallen",
      unit === decider && "active",
      isTarget && "target",
      picked.some((other) => isSame(other, unit)) && "picked",
      (unit.decoy || unit.sneaking || unit.down) && "faint",
    ];
    const onclick = (/** @type {Event} */ event) => {
      if (!isTarget) return;
      event.stopPropagation();
      onunit(unit);
    };
    return svg(
      "g",
      {
        class: ["token", ...states].filter(Boolean).join(" "),
        transform: `translate(${x} ${y}) scale(${pixel})`,
        onclick,
      },
      svg("circle", { class: "halo", r: 18 }),
      svg("circle", { class: "body", r: 11 }),
      svg("circle", {
        class: "life",
        r: 14,
        pathLength: 1,
        "stroke-dasharray": `${current / max || 0} 1`,
        transform: "rotate(-90)",
      }),
      svg("text", { class: "initial" }, unit.standing ? unit.slot : "✕"),
      svg("title", {}, unit.unit_name),
      unit.standing && !isCrowded(unit) && svg("text", { y: 24 }, unit.unit_name),
    );
  }

  /** @param {MouseEvent} event */
  function pointOf(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(map.getScreenCTM()?.inverse());
    if (grid) return offer || !onpoint ? middleOfSquare(grid, { x, y }) : nearest(decision?.squares ?? [], { x, y });
    const point = { x: Math.round(x * 10) / 10, y: Math.round(y * 10) / 10 };
    return !offer && decider?.position ? within(decider.position, point, reach) : point;
  }

  /** @param {MouseEvent} event */
  function measure(event) {
    const from = decider?.position;
    const to = pointOf(event);
    if (!from || !onpoint) return;
    const place = { transform: `translate(${to.x} ${to.y}) scale(${pixel})`, y: -14 };
    const preview = offer && areaPreview(offer, from, to);
    if (grid) return fill(ruler, preview, squareView(grid, "pointed", to));
    fill(ruler, preview, line("", from, to), svg("text", place, `${number(distance(from, to), 1)} m`));
  }

  /** @param {Point} from */
  function reachView(from) {
    if (!grid) return svg("circle", { class: "reach", cx: from.x, cy: from.y, r: reach });
    if (offer) return squareView(grid, "reach", from, reach);
    return decision?.squares.map((square) => squareView(grid, "walkable", square));
  }

  maps += 1;
  const cell = grid?.square ?? (width > 80 ? 10 ** Math.ceil(Math.log10(width / 80)) : 1);
  const corner = grid ? -cell / 2 : 0;
  const tile = { x: corner, y: corner, width: cell, height: cell };
  const all = { x: box.x - width, y: box.y - width, width: width * 3, height: width * 3 };
  const lines = svg("path", { class: "grid", d: `M${cell} 0H0V${cell}`, "stroke-width": pixel });
  const map = svg(
    "svg",
    {
      class: onpoint ? "map pointing" : "map",
      viewBox: Object.values(box).join(" "),
      "--aspect": box.width / box.height,
      role: "img",
      "aria-label": `The field. A square is ${cell} m.`,
      onclick: (/** @type {MouseEvent} */ event) => onpoint?.(pointOf(event)),
      onpointermove: measure,
      onpointerleave: () => fill(ruler),
    },
    svg("pattern", { id: `grid-${maps}`, ...tile, patternUnits: "userSpaceOnUse" }, lines),
    svg("rect", { class: "ground", ...(grid ? withinEdges(grid, all) : all), fill: `url(#grid-${maps})` }),
    grid?.walls.map((wall) => squareView(grid, "wall", wall)),
    decider?.position && reach > 0 && reachView(decider.position),
    areaViews(placed, pixel),
    attacker && victim && line("threat", drawnAt(attacker), drawnAt(victim)),
    standing.map((unit) => line(`tether ${unit.side}`, spot(unit), drawnAt(unit))),
    units.toSorted((a, b) => Number(a.standing) - Number(b.standing)).map(token),
    ruler,
  );
  return map;
}

/** @type {(className: string, from: Point, to: Point) => SVGElement} */
const line = (className, from, to) => svg("line", { class: className, x1: from.x, y1: from.y, x2: to.x, y2: to.y });
