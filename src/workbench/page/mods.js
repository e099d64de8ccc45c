// The Mods view: load order, conflicts and diagnostics.

import { status } from "./api.js";
import { fill, h, panel, quiet } from "./dom.js";
import { currentRunErrors } from "./health.js";
import { problemView } from "./problems.js";

/** @import {Mod, Problem, View} from "./types.js" */

/** @returns {View} */
export function modsView() {
  const element = h("div", { class: "page halves" });

  async function show() {
    const conflicts = status.diagnostics.filter(({ code }) => code === "conflict");
    const isBlocking = (/** @type {Problem} */ { file, line, message }) =>
      status.blocking.some((error) => error.file === file && error.line === line && error.message === message);
    const others = status.diagnostics.filter((problem) => problem.code !== "conflict" && !isBlocking(problem));
    const noOthers = status.blocking.length > 0 ? "No others." : "No errors or warnings.";
    const runErrors = currentRunErrors();
    fill(
      element,
      panel(
        "Load order",
        quiet(status.mods.length ? "Where two mods change the same thing, the later one wins." : "No mods are loaded."),
        h("ol", { class: "mods" }, status.mods.map(modRow)),
      ),
      h(
        "div",
        { class: "stack" },
        status.blocking.length > 0 &&
          panel(
            "Not loaded yet",
            quiet("The last good version stays until these are fixed."),
            status.blocking.map(problemView),
          ),
        panel("Diagnostics", others.length ? others.map(problemView) : quiet(noOthers)),
        runErrors.length > 0 && panel("Met while playing", runErrors.map(problemView)),
        status.save?.problem && panel("Saved game", problemView(status.save.problem)),
        panel("Conflicts", conflicts.length ? conflicts.map(problemView) : quiet("No two mods disagree.")),
      ),
    );
  }

  return { element, show };
}

/** @param {Mod} mod */
function modRow({ id, name, version, author, description, depends, path, enabled, why_off }) {
  const state = !enabled ? "Disabled" : status.writable.includes(id) ? "Folder" : "Edits become patches";
  const facts = [`#${id}`, author && `by ${author}`, depends.length > 0 && `needs ${depends.join(", ")}`];
  return h(
    "li",
    { class: enabled ? "" : "disabled" },
    h(
      "div",
      { class: "row" },
      h("h3", {}, name),
      h("span", { class: "quiet grow" }, version),
      h("span", { class: "badge" }, state),
    ),
    description && h("p", {}, description),
    why_off && h("p", { class: "loss" }, why_off.message),
    quiet(facts.filter(Boolean).join(" · ")),
    h("div", { class: "place" }, path),
  );
}
