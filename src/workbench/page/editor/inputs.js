// The controls for single values. What is typed goes to the server as it is, and the server says if it is wrong.

import { behaviors, list, status } from "../api.js";
import { byId, fill, h, setOptions } from "../dom.js";
import { asOptions, words } from "../format.js";

/** @import {Field, Path} from "../types.js" */

const NUMBERS = ["integer", "number", "fraction"];

/**
 * @param {Field} field
 * @param {any} value
 * @param {(value: any) => void} set Takes `undefined` for a control that was emptied.
 * @param {Path} path
 * @returns {HTMLElement}
 */
export function inputFor(field, value, set, path) {
  if (field["x-type"] === "boolean") {
    const box = h("input", { type: "checkbox", checked: value ?? field.default, onchange: () => set(box.checked) });
    return box;
  }
  if (field["x-choices"]) {
    const select = h("select", { onchange: () => set(select.value || undefined) });
    const choices = [...new Set([...field["x-choices"], value ?? []].flat())].map((choice) => [
      choice,
      words(String(choice)),
    ]);
    return setOptions(
      select,
      field.default === undefined ? [["", "—"], ...choices] : choices,
      value ?? field.default ?? "",
    );
  }
  return field["x-type"] === "any" ? jsonInput(value, set) : textInput(field, value, set, path);
}

/**
 * @param {Field} field
 * @param {any} value
 * @param {(value: any) => void} set
 * @param {Path} path
 */
function textInput(field, value, set, path) {
  const isCode = field["x-format"] !== undefined || field["x-reference"] !== undefined;
  const input = h(path.join() === "Description" ? "textarea" : "input", {
    class: isCode ? "formula" : null,
    placeholder: field.default,
    spellcheck: String(!isCode),
    autocomplete: "off",
    oninput() {
      const text = input.value.trim();
      const isNumber = NUMBERS.includes(field["x-type"]) && /^[-+]?\d*\.?\d+$/.test(text);
      set(isNumber ? Number(text) : text || undefined);
    },
  });
  input.value = value === field.default ? "" : (value ?? "");
  if (isCode) suggest(input, () => suggestionsFor(field, path));
  return input;
}

/**
 * Offers values while a control has the focus.
 * @param {HTMLElement} input
 * @param {() => Promise<string[][]>} options Each a value and its label.
 */
export function suggest(input, options) {
  input.setAttribute("list", "suggestions");
  input.addEventListener("focus", async () => {
    // With the server gone there is nothing to suggest.
    const offered = await options().catch(() => []);
    fill(
      byId("suggestions"),
      offered.map(([value, label]) => h("option", { value }, label)),
    );
  });
  return input;
}

/**
 * @param {Field} field
 * @param {Path} path
 */
async function suggestionsFor(field, path) {
  const wanted = field["x-reference"] ?? field["x-format"] ?? "";
  if (wanted === "picture") return status.pictures.map((name) => [name]);
  if (wanted === "condition") return [];
  if (wanted !== "behavior") return asOptions((await Promise.all(wanted.split("|").map(list))).flat());
  const fitting = (await behaviors()).filter(({ affect }) => affect === (path[0] === "Affects"));
  return fitting.map(({ name, mod }) => [name, mod]);
}

/**
 * @param {unknown} value
 * @param {(value: unknown) => void} set
 */
function jsonInput(value, set) {
  const text = value === undefined ? "" : JSON.stringify(value, null, 2);
  const rows = Math.min(10, text.split("\n").length);
  const area = h("textarea", { class: "formula", rows, placeholder: "JSON", spellcheck: "false" }, text);
  area.addEventListener("input", () => {
    try {
      area.setCustomValidity("");
      set(area.value.trim() ? JSON.parse(area.value) : undefined);
    } catch {
      area.setCustomValidity('This is not JSON. Write a number, "text" in quotes, or { "key": value }.');
      set(area.value);
    }
  });
  return area;
}
