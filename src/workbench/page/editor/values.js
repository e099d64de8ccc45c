// Compares a definition's values, and puts them into words.

import { words } from "../format.js";

/** @import {Keys, Path} from "../types.js" */

/** @type {(value: unknown) => value is Keys} */
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/**
 * Equal, whatever the order of keys. A key that is null is the same as one that is left out.
 * @param {any} a
 * @param {any} b
 * @returns {boolean}
 */
export function same(a, b) {
  if (isObject(a) && isObject(b)) return changedKeys(a, b).length === 0;
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((item, at) => same(item, b[at]));
  return (a ?? null) === (b ?? null);
}

/** @type {(a: Keys, b: Keys) => string[]} */
export const changedKeys = (a, b) => Object.keys({ ...a, ...b }).filter((key) => !same(a[key], b[key]));

/**
 * A value on one line. Of an object, only the keys in which it differs from `other` are given.
 * @param {any} value
 * @param {any} [other]
 * @returns {string}
 */
export function describe(value, other) {
  if (typeof value === "boolean") return value ? "on" : "off";
  if (Array.isArray(value)) return value.map((item) => describe(item)).join("; ") || "none";
  if (!isObject(value)) return String(value ?? "none");
  const keys = isObject(other) ? changedKeys(value, other) : Object.keys(value);
  const member = (/** @type {string} */ key) => {
    const text = describe(value[key], other?.[key]);
    return isObject(value[key]) ? `${key} (${text})` : `${key} ${text}`;
  };
  return keys.map(member).join(", ") || "none";
}

/** @type {(path: Path) => string} */
export const describePath = (path) =>
  path.map((step) => (typeof step === "number" ? step + 1 : words(step))).join(" › ");
