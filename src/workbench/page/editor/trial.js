// The "Try it" panel beside a form: a button to roll each of its formulas.

import { fieldsOf } from "../api.js";
import { formulaTester } from "../dice.js";
import { button, fill, h, panel, quiet } from "../dom.js";
import { address } from "../format.js";
import { redraw } from "../redraw.js";

/**
 * @param {string} kind
 * @param {string} id
 */
export function trialPanel(kind, id) {
  /** @type {Map<string, string>} Each formula by its label. */
  let formulas = new Map();
  let tested = "";
  const buttons = h("div", { class: "row" });
  const tester = formulaTester(() => formulas.get(tested) ?? "");
  const canFight = ["ability", "skill"].includes(kind);
  const canRoll = Object.values(fieldsOf(kind)).some((field) => field["x-format"] === "formula");
  const fight = canFight && h("a", { class: "button", href: address("battle", kind, id) }, "Try in battle");
  const element = panel("Try it", buttons, tester.element, fight);

  function drawButtons() {
    const chip = (/** @type {string} */ label) =>
      button(label, () => test(label), { class: "chip", "aria-pressed": label === tested });
    const content =
      formulas.size === 0 && canRoll ? quiet("It has no formula to roll yet.") : [...formulas.keys()].map(chip);
    redraw(buttons, () => fill(buttons, content));
  }

  /** @param {string} label */
  function test(label) {
    tested = label;
    drawButtons();
    return tester.roll();
  }

  /** @param {Map<string, string>} next */
  function setFormulas(next) {
    formulas = next;
    if (!formulas.has(tested)) tested = [...formulas.keys()].at(-1) ?? "";
    drawButtons();
    tester.element.hidden = formulas.size === 0;
    element.hidden = !canRoll && !canFight && formulas.size === 0;
    tester.dropIfStale();
  }

  return { element, setFormulas, refresh: tester.refresh };
}
