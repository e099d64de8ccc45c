// Finds the formulas in a definition, for the tester.

import { fieldsOf } from "../api.js";
import { words } from "../format.js";
import { settingsOf } from "./form.js";

/** @import {Behavior, Fields, Keys} from "../types.js" */

/**
 * Each formula that is in use, after its label. Those in lists, such as an affect's damage, come first.
 * @param {Fields} fields
 * @param {Keys} values
 * @param {Behavior[]} behaviors
 * @returns {[string, string][]}
 */
export function formulasIn(fields, values, behaviors) {
  const inLists = Object.entries(fields).flatMap(([key, { items }]) => {
    const own = fieldsOf(items?.["x-record"] ?? "");
    /** @type {Keys[]} */
    const records = items?.["x-record"] ? (values[key] ?? []) : [];
    return records.flatMap((record, index) =>
      formulasIn({ ...settingsOf(own, record, behaviors), ...own }, record, behaviors).map(
        ([label, formula]) => /** @type {[string, string]} */ ([`${words(key)} ${index + 1}: ${label}`, formula]),
      ),
    );
  });
  const direct = Object.entries(fields).flatMap(([key, field]) => {
    const value = values[field["x-aliases"]?.find((alias) => alias in values) ?? key];
    const isUsed = field["x-format"] === "formula" && value && (!field["x-needs"] || values[field["x-needs"]]);
    return isUsed ? [/** @type {[string, string]} */ ([words(key), String(value)])] : [];
  });
  return [...inLists, ...direct];
}
