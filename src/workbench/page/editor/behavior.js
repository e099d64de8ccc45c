// One behaviour: its settings, its hooks, who runs it, and its script.

import { h, panel, quiet, table } from "../dom.js";
import { address } from "../format.js";
import { prose } from "../problems.js";

/** @import {Behavior, Field} from "../types.js" */

/** @param {[string, Field]} setting */
function settingRow([name, field]) {
  const takes = field["x-choices"]?.join(", ") ?? field["x-reference"] ?? field["x-format"] ?? field["x-type"];
  const unset = field["x-required"] ? "required" : "optional";
  return [
    h("code", {}, name),
    takes,
    field.default === undefined ? unset : JSON.stringify(field.default),
    prose(field.description ?? ""),
  ];
}

/** @param {Behavior} behavior */
export function behaviorPage({ name, file, affect, settings, source }) {
  const rows = Object.entries(settings).map(settingRow);
  const where = affect
    ? "Each ability sets them under its `Affects`."
    : "Each definition that runs it sets its `Value`.";
  return h(
    "div",
    { class: "sheet" },
    h("div", { class: "sheet-top" }, h("h1", {}, name), h("div", { class: "place" }, file)),
    h(
      "div",
      { class: "stack" },
      panel(
        "Settings",
        rows.length > 0 && table(["Setting", "Takes", "Default", "Meaning"], rows),
        quiet(prose(where)),
      ),
      source && panel("Script", h("pre", { tabindex: 0 }, source)),
    ),
  );
}

/** @param {Behavior} behavior */
export function behaviorPanels({ hooks, users }) {
  const user = (/** @type {string[]} */ [kind, id]) =>
    h("li", {}, h("a", { href: address("editor", kind, id) }, id), h("span", { class: "quiet" }, kind));
  return [
    panel(
      "Hooks",
      hooks.length
        ? h(
            "div",
            { class: "row" },
            hooks.map((hook) => h("code", {}, hook)),
          )
        : quiet("None."),
    ),
    panel("Used by", users.length ? h("ul", { class: "usages" }, users.map(user)) : quiet("Nothing.")),
  ];
}
