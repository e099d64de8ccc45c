// The panel beside a form that leads from each of its numbers to a sweep or a search.

import { fieldsOf } from "../api.js";
import { fill, h, panel } from "../dom.js";
import { address, words } from "../format.js";
import { redraw } from "../redraw.js";
import { settingsOf } from "./form.js";

/** @import {Behavior, Field, Fields, Path} from "../types.js" */
/** @typedef {{path: Path, value: unknown, isDefault: boolean}} Found */

/**
 * Each number and formula in a value, at any depth. A position in a list counts from 1.
 * @param {any} given
 * @param {Field | undefined} field
 * @param {{path: Path, behaviors: Behavior[]}} place
 * @param {Fields} [fields] Its keys, if its field does not name a record.
 * @returns {Found[]}
 */
function numbersIn(given, field, { path, behaviors }, fields = fieldsOf(field?.["x-record"] ?? "")) {
  const value = given ?? field?.default;
  const within = (/** @type {string | number} */ step) => ({ path: [...path, step], behaviors });
  const isNumeric = typeof value === "string" && (field?.["x-format"] === "formula" || /^-?[\d.]+%$/.test(value));
  if (typeof value === "number" || isNumeric) return [{ path, value, isDefault: value === field?.default }];
  if (Array.isArray(value)) return value.flatMap((item, at) => numbersIn(item, field?.items, within(at + 1)));
  if (typeof value !== "object" || value === null) return [];
  const known = { ...settingsOf(fields, value, behaviors), ...fields };
  const fieldFor = (/** @type {string} */ key) =>
    known[key] ??
    Object.values(known).find((other) => other["x-aliases"]?.includes(key)) ??
    field?.additionalProperties;
  const isOn = (/** @type {string} */ key) => !known[key]?.["x-needs"] || value[known[key]["x-needs"]];
  const keys = [...new Set([...Object.keys(value), ...Object.keys(fields)])].filter(isOn);
  return keys.flatMap((key) => numbersIn(value[key], fieldFor(key), within(key)));
}

/**
 * @param {string} kind
 * @param {string} id
 */
export function numbersPanel(kind, id) {
  const content = h("div", { class: "stack" });
  const element = panel("Sweep or tune", content);

  /** @param {Found} found */
  function link({ path, value }) {
    const steps = path[0] === "Stats" ? path.slice(1) : path;
    const href = address("balance", "number", [kind, id, ...path].join("."));
    const label = steps.map((step) => words(String(step))).join(" › ");
    return h("a", { class: "chip", href }, `${label} `, h("span", { class: "quiet" }, String(value)));
  }

  /**
   * @param {Fields} fields
   * @param {import("../types.js").Keys} values As they are saved.
   * @param {Behavior[]} behaviors
   */
  function show(fields, values, behaviors) {
    const all = numbersIn(values, undefined, { path: [], behaviors }, fields);
    const row = (/** @type {Found[]} */ numbers) => h("div", { class: "row numbers" }, numbers.map(link));
    const defaults = all.filter(({ isDefault }) => isDefault);
    const others = h("details", {}, h("summary", { class: "quiet" }, "Numbers at their defaults"), row(defaults));
    element.hidden = all.length === 0;
    redraw(content, () => fill(content, row(all.filter(({ isDefault }) => !isDefault)), defaults.length > 0 && others));
  }

  return { element, show };
}
