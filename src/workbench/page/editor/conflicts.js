// What a form says when its definition has changed on disk under unsaved edits.

import { button, h, table } from "../dom.js";
import { words } from "../format.js";
import { describe, describePath } from "./values.js";

/** @import {Path} from "../types.js" */
/** @typedef {{path: Path, mine: unknown, theirs: unknown}} Conflict */
/** @typedef {{loadFile: () => unknown, keepMine: () => unknown}} Choices */

/**
 * @param {string} text
 * @param {Choices} choices
 * @param {HTMLElement} [details]
 */
function banner(text, { loadFile, keepMine }, details) {
  const buttons = [
    button("Load the file", loadFile, { title: "Drop all your unsaved edits" }),
    button("Keep my edits", keepMine),
  ];
  return h(
    "div",
    { class: "banner" },
    h("div", { class: "row" }, h("span", { class: "grow" }, text), buttons),
    details,
  );
}

/**
 * @param {string[]} keys Those that changed on disk.
 * @param {Choices} choices
 */
export function mergedBanner(keys, choices) {
  return banner(`${keys.map(words).join(", ")} changed on disk. The form has that now, and your edits too.`, choices);
}

/**
 * @param {Conflict[]} conflicts
 * @param {Choices} choices
 * @param {(path: Path) => unknown} concede
 */
export function conflictBanner(conflicts, choices, concede) {
  const value = (/** @type {unknown} */ shown) => h("code", {}, shown === null ? "removed" : describe(shown));
  const rows = conflicts.map(({ path, mine, theirs }) => [
    describePath(path),
    value(mine),
    value(theirs),
    button("Use the file’s", () => concede(path), { class: "chip" }),
  ]);
  const text = "You and the file changed the same thing. Its other changes are kept either way.";
  return banner(text, choices, table(["Field", "Yours", "On disk", ""], rows));
}
