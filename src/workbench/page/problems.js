// Diagnostics and refusals.

import { Refusal } from "./api.js";
import { fill, h } from "./dom.js";

/** @import {Problem} from "./types.js" */

/**
 * One of the engine's sentences, with what it puts in backticks set as code.
 * @param {string} text
 */
export function prose(text) {
  return text.split("`").map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

/**
 * @param {Problem} problem
 * @returns {HTMLElement}
 */
export function problemView({ severity, message, hint, file, line, notes = [], repeats = [] }) {
  return h(
    "div",
    { class: "problem", "data-severity": severity },
    h("div", {}, h("b", {}, severity), " ", prose(message)),
    [hint, ...notes].map((text) => text && h("div", { class: "quiet" }, prose(text))),
    file && !file.startsWith("<formula") && h("div", { class: "place" }, line ? `${file}:${line}` : file),
    repeats.length > 0 &&
      h("details", {}, h("summary", {}, `${repeats.length} more like it`), repeats.map(problemView)),
  );
}

/**
 * What a failed call had to say. Any other error is the page's own fault, and is thrown on.
 * @param {unknown} error
 */
export function problemsOf(error) {
  if (error instanceof Refusal) return error.problems;
  throw error;
}

/**
 * Does something, and shows in `place` why it was refused. Says whether it was done.
 * @param {HTMLElement} place
 * @param {() => Promise<unknown>} act
 */
export async function attempt(place, act) {
  fill(place);
  try {
    await act();
    return true;
  } catch (error) {
    fill(place, problemsOf(error).map(problemView));
    return false;
  }
}
