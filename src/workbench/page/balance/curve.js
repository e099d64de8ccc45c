// A win rate or a gain over the values of one number, with its interval as a band.

import { h, svg } from "../dom.js";
import { number, percent, signed } from "../format.js";

/** @import {Keys} from "../types.js" */

/** @type {(result: number, isGain: boolean) => string} */
export const resultInWords = (result, isGain) => (isGain ? signed(result * 100, 1) : percent(result));

/**
 * The round number that is nearest to a size: 1, 2 or 5 times a power of ten.
 * @param {number} size
 */
export function roundStep(size) {
  const power = 10 ** Math.floor(Math.log10(size));
  const off = (/** @type {number} */ step) => Math.abs(Math.log(step / size));
  return tidy([1, 2, 5, 10].map((times) => times * power).reduce((a, b) => (off(b) < off(a) ? b : a)));
}

/** @type {(value: number) => number} Without what arithmetic on fractions leaves over. */
export const tidy = (value) => Number(value.toPrecision(12));

/**
 * Where values lie along an axis, from 0 to 1, and the round ones to mark.
 * @param {number[]} values
 */
function axis(values) {
  const least = Math.min(...values);
  const span = Math.max(...values) - least;
  if (span === 0) return { along: () => 0.5, ticks: [least] };
  const step = roundStep(span / 4);
  const first = Math.ceil(tidy(least / step));
  const length = Math.floor(tidy((least + span) / step)) - first + 1;
  const ticks = Array.from({ length }, (_, at) => tidy((first + at) * step));
  return { along: (/** @type {number} */ value) => (value - least) / span, ticks };
}

/**
 * @param {Keys[]} measured Of a value that is there twice, the later counts.
 * @param {{isGain: boolean, present?: number, target?: number, across?: number[]}} about `across` are values that the
 *   chart must span, though they are not measured yet.
 */
export function curveView(measured, { isGain, present, target, across = [] }) {
  const points = [...new Map(measured.map((point) => [point.value, point])).values()].sort((a, b) => a.value - b.value);
  if (points.length === 0) return null;
  const x = axis([...points.map(({ value }) => value), ...across]);
  const ends = points.flatMap(({ interval }) => [interval.low, interval.high]);
  const y = axis(isGain ? [0, target ?? 0, ...ends] : [0, 1]);
  const path = (/** @type {(point: Keys) => number} */ height) =>
    points.map((point) => `${x.along(point.value)},${1 - y.along(height(point))}`);
  const band = [...path(({ interval }) => interval.high), ...path(({ interval }) => interval.low).reverse()];
  const words = (/** @type {number} */ result) => resultInWords(result, isGain);
  const dot = (/** @type {Keys} */ { value, text, result, interval }) =>
    h("i", {
      class: "dot",
      title: `${text}: ${words(result)} (${words(interval.low)} to ${words(interval.high)})`,
      "--x": x.along(value),
      "--y": y.along(result),
    });
  const rule = (/** @type {string} */ name, /** @type {Keys} */ at, /** @type {string} */ label) =>
    h("div", { class: name, ...at }, h("span", {}, label));
  const isInSight = present !== undefined && x.along(present) >= 0 && x.along(present) <= 1;
  return h(
    "div",
    { class: "curve", role: "img", "aria-label": `The ${isGain ? "gain" : "win rate"} at each value` },
    y.ticks.map((tick) => rule("level", { "--y": y.along(tick) }, words(tick))),
    x.ticks.map((tick) => rule("tick", { "--x": x.along(tick) }, number(tick, 4))),
    target !== undefined && rule("level target", { "--y": y.along(target) }, "target"),
    isInSight && rule("tick present", { "--x": x.along(present) }, "now"),
    svg(
      "svg",
      { viewBox: "0 0 1 1", preserveAspectRatio: "none" },
      svg("polygon", { points: band.join(" ") }),
      svg("polyline", { points: path(({ result }) => result).join(" ") }),
    ),
    points.map(dot),
  );
}
