// Lasting areas, traps and trails on the map.

import { svg } from "../dom.js";

/** @import {Keys, Offer, Point} from "../types.js" */

/**
 * One named patch for each owner's ability, so that the pieces of a trail run together.
 * @param {Keys[]} areas
 * @param {number} pixel The metres in one unit of a label's size.
 */
export function areaViews(areas, pixel) {
  const patchOf = (/** @type {Keys} */ { owner, ability }) => `${owner.side} ${owner.slot} ${ability}`;
  return [...new Set(areas.map(patchOf))].map((patch) => {
    const pieces = areas.filter((area) => patchOf(area) === patch);
    const [{ owner, name, at, toward, radius }] = pieces;
    const { x, y } = toward ? { x: (at.x + toward.x) / 2, y: (at.y + toward.y) / 2 } : { x: at.x, y: at.y + radius };
    return svg(
      "g",
      { class: `area ${owner.side}` },
      svg("title", {}, `${owner.unit_name}’s ${name}`),
      svg("g", {}, pieces.map(outline)),
      svg("text", { transform: `translate(${x} ${y}) scale(${pixel})`, y: toward ? 0 : 7 }, name),
    );
  });
}

/**
 * The area that an ability would cover.
 * @param {Offer} offer
 * @param {Point} user
 * @param {Point} aim
 */
export function areaPreview(offer, user, aim) {
  const place = offer.spread === null ? { at: aim } : { at: user, toward: aim };
  return offer.shape && svg("g", { class: "preview" }, outline({ ...offer, ...place }));
}

/** @param {Keys} area */
function outline({ shape, at, toward, radius, spread }) {
  const degrees = toward ? (Math.atan2(toward.y - at.y, toward.x - at.x) * 180) / Math.PI : 0;
  const half = (Math.min(Math.max(spread ?? 0, 0), 360) * Math.PI) / 360;
  const r = radius;
  const x = radius * Math.cos(half);
  const y = radius * Math.sin(half);
  /** @type {Record<string, string>} */
  const outlines = {
    circle: `M${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`,
    square: `M${-r} ${-r}H${r}V${r}H${-r}Z`,
    cone: `M0 0L${x} ${-y}A${r} ${r} 0 0 1 ${r} 0A${r} ${r} 0 0 1 ${x} ${y}Z`,
    line: `M0 ${-spread / 2}H${r}v${spread}H0Z`,
  };
  const transform = `translate(${at.x} ${at.y}) rotate(${shape === "square" ? 0 : degrees})`;
  return svg("path", { d: outlines[shape], transform });
}
