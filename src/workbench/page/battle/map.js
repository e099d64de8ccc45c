// The field of an encounter, in metres.

import { svg } from "../dom.js";

/** @import {Fight, Keys, Point, Unit, UnitRef} from "../types.js" */

/** Keeps the ids in each map its own. */
let maps = 0;

/** @type {(a: UnitRef, b: UnitRef) => boolean} */
export const isSame = (a, b) => a.side === b.side && a.slot === b.slot;

/**
 * Where a unit is drawn. In a fight without positions the sides stand in two lines.
 * @param {Unit} unit
 * @returns {Point}
 */
const spot = ({ position, side, slot = 1 }) => position ?? { x: side === "attacker" ? -4 : 4, y: (slot - 1) * 2.5 };

/**
 * @param {Fight} fight
 * @param {object} marks
 * @param {number} marks.reach Metres to show around whoever decides.
 * @param {UnitRef[]} marks.targets The units that can be picked.
 * @param {(unit: Unit) => void} marks.onunit
 * @param {(point: Point) => void} marks.onpoint
 */
export function mapView({ units, areas, decision }, { reach, targets, onunit, onpoint }) {
  const spots = units.map(spot);
  const span = (/** @type {"x" | "y"} */ axis) => [
    Math.min(...spots.map((at) => at[axis])),
    Math.max(...spots.map((at) => at[axis])),
  ];
  const [[left, right], [top, bottom]] = [span("x"), span("y")];
  const width = Math.max(right - left + 10, (bottom - top + 4) * 2, 18);
  const box = { x: (left + right - width) / 2, y: (top + bottom - width / 2) / 2, width, height: width / 2 };
  const scale = width / 30;
  const decider = decision && units.find((unit) => isSame(unit, decision));

  /** @param {Unit} unit */
  function token(unit) {
    const [{ x, y }, [health, most]] = [spot(unit), unit.health];
    const isCrowded = units.some((other) => {
      const [across, down] = [spot(other).x - x, spot(other).y - y];
      return (
        other !== unit && other.standing && Math.abs(across) < 2 * scale && down > -0.5 * scale && down < 2 * scale
      );
    });
    const isTarget = targets.some((target) => isSame(target, unit));
    const states = [
      unit.side,
      !unit.standing && "fallen",
      unit === decider && "active",
      isTarget && "target",
      (unit.decoy || unit.sneaking) && "faint",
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
        transform: `translate(${x} ${y}) scale(${scale / 20})`,
        onclick,
      },
      svg("circle", { class: "halo", r: 18 }),
      svg("circle", { class: "body", r: 11 }),
      svg("circle", {
        class: "life",
        r: 14,
        pathLength: 1,
        "stroke-dasharray": `${health / most || 0} 1`,
        transform: "rotate(-90)",
      }),
      svg("text", { class: "initial" }, unit.standing ? unit.slot : "✕"),
      svg("title", {}, unit.unit_name),
      unit.standing && !isCrowded && svg("text", { y: 24 }, unit.unit_name),
    );
  }

  /** @param {MouseEvent} event */
  function onclick(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(map.getScreenCTM()?.inverse());
    onpoint({ x: Math.round(x * 10) / 10, y: Math.round(y * 10) / 10 });
  }

  const cell = width > 80 ? 10 ** Math.ceil(Math.log10(width / 80)) : 1;
  const lines = svg("path", { class: "grid", d: `M${cell} 0H0V${cell}`, "stroke-width": scale / 20 });
  const map = svg(
    "svg",
    {
      class: "map",
      viewBox: Object.values(box).join(" "),
      role: "img",
      "aria-label": `The field. A square is ${cell} m.`,
      onclick,
    },
    svg("pattern", { id: `grid-${++maps}`, width: cell, height: cell, patternUnits: "userSpaceOnUse" }, lines),
    svg("rect", {
      x: box.x - width,
      y: box.y - width,
      width: width * 3,
      height: width * 3,
      fill: `url(#grid-${maps})`,
    }),
    areas.map(areaShape),
    decider?.position &&
      reach > 0 &&
      svg("circle", { class: "reach", cx: decider.position.x, cy: decider.position.y, r: reach }),
    units.toSorted((a, b) => Number(a.standing) - Number(b.standing)).map(token),
  );
  return map;
}

/** @param {Keys} area */
function areaShape({ shape, at, toward, radius, spread, owner, ability }) {
  if (!at) return null;
  const degrees = toward ? (Math.atan2(toward.y - at.y, toward.x - at.x) * 180) / Math.PI : 0;
  const half = (Math.min(Math.max(spread ?? 0, 0), 360) * Math.PI) / 360;
  const [r, x, y] = [radius, radius * Math.cos(half), radius * Math.sin(half)];
  /** @type {Record<string, string>} */
  const outlines = {
    circle: `M${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`,
    square: `M${-r} ${-r}H${r}V${r}H${-r}Z`,
    cone: `M0 0L${x} ${-y}A${r} ${r} 0 0 1 ${r} 0A${r} ${r} 0 0 1 ${x} ${y}Z`,
    line: `M0 ${-spread / 2}H${r}v${spread}H0Z`,
  };
  const transform = `translate(${at.x} ${at.y}) rotate(${shape === "square" ? 0 : degrees})`;
  return svg("path", { class: `area ${owner.side}`, d: outlines[shape], transform }, svg("title", {}, ability));
}
