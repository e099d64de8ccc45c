// Try it: rolls a formula as a character, and charts its odds.

import { call, latestOnly, list, status } from "./api.js";
import { chart } from "./chart.js";
import { button, figure, fill, form, h, labelled, panel, quiet, setOptions } from "./dom.js";
import { asOptions, number, percent, signed } from "./format.js";
import { problemsOf, problemView } from "./problems.js";
import { recall, remember, remembered } from "./storage.js";

/** @import {Keys, View} from "./types.js" */

const MOST_DICE_SHOWN = 60;
const MOST_COLUMNS = 80;

/** Each new tester starts with whoever rolled last. */
const ROLLER = "roller";

/** @returns {View} */
export function diceView() {
  const input = h("input", { class: "formula", value: "[3d6]+2", spellcheck: "false", autocomplete: "off" });
  const tester = formulaTester(() => input.value, labelled("Formula", remembered("formula", input)));
  remembered("stats", tester.overrides);
  const named = h("div", { class: "row" });
  const pick = (/** @type {string} */ formula, label = formula) =>
    button(
      label,
      () => {
        input.value = formula;
        remember("formula", formula);
        return tester.roll();
      },
      { class: "chip", title: formula },
    );
  const examples = ["[1d20:advantage]", "[2d6:max]", "[1d6:+2]*2", "8+min(floor(lvl/2),3)"].map((text) => pick(text));
  const element = h(
    "div",
    { class: "page wide-left" },
    panel("Try it", tester.element),
    h(
      "div",
      { class: "stack" },
      panel("Named formulas", named),
      panel("Examples", h("div", { class: "row" }, examples)),
    ),
  );

  async function show() {
    const formulas = await list("formula");
    fill(named, formulas.length ? formulas.map(({ Id, Name }) => pick(Id, Name)) : quiet("No mod defines any."));
    await tester.roll();
  }

  return { element, show };
}

/**
 * @param {() => string} formula
 * @param {HTMLElement} [lead] What stands first in the row of controls.
 */
export function formulaTester(formula, lead) {
  const who = h("select", { onchange: () => roll(), onfocus: () => listCharacters() });
  const result = h("div", { class: "stack", "aria-live": "polite" });
  const overrides = h("input", { placeholder: "DEX=15", spellcheck: "false" });
  const controls = [
    lead,
    labelled("Roll as", who),
    labelled("With stats", overrides),
    h("button", { class: "primary" }, "Roll"),
  ];
  const element = h(
    "div",
    { class: "stack tester" },
    form({ class: "row end", oninput: dropIfStale }, roll, controls),
    result,
  );
  const latest = latestOnly();
  /** @type {{inputs: string, content: string} | undefined} What the last roll was made with. */
  let rolledWith;

  const inputs = () => JSON.stringify([formula(), who.value, overrides.value]);

  /** Takes away a result that is not of the formula and stats shown. */
  function dropIfStale() {
    if (!rolledWith || rolledWith.inputs === inputs()) return;
    latest(Promise.resolve());
    rolledWith.inputs = "";
    fill(result);
  }

  /** Rolls again if the files have changed since the last roll. */
  async function refresh() {
    if (rolledWith && rolledWith.content !== status.content && formula()) await roll();
  }

  async function listCharacters() {
    // If the server is gone, the roll says so.
    const characters = await list("character").catch(() => undefined);
    if (!characters) return;
    const options = [["", "Nobody"], ...asOptions(characters)];
    if (JSON.stringify(options) !== JSON.stringify([...who.options].map(({ value, text }) => [value, text]))) {
      setOptions(who, options, who.value || recall(ROLLER, ""));
    }
  }

  async function roll() {
    await listCharacters();
    remember(ROLLER, who.value);
    rolledWith = { inputs: inputs(), content: status.content };
    const stats = readStats(overrides.value);
    if (!stats) {
      return fill(result, problemView({ severity: "error", message: "write stats as `DEX=15, STR=12`" }));
    }
    const params = { formula: formula(), who: who.value || undefined, stats };
    try {
      const [rolled, odds] = await latest(Promise.all([call("roll", params), call("distribution", params)]));
      const warnings = rolled.events.filter((/** @type {Keys} */ event) => event.type === "diagnostic");
      fill(
        result,
        warnings.map(problemView),
        rollView(rolled.value),
        oddsView(odds.value, rolled.value.value, element.clientWidth),
      );
    } catch (error) {
      fill(result, problemsOf(error).map(problemView));
    }
  }

  listCharacters();
  return { element, overrides, roll, refresh, dropIfStale };
}

/**
 * `DEX=15, STR=12` as an object, or null if it is anything else.
 * @param {string} text
 */
function readStats(text) {
  const pair = /([^\s,=:]+)\s*[=:]\s*([-+]?\d*\.?\d+)/g;
  if (/[^\s,;]/.test(text.replace(pair, ""))) return null;
  return Object.fromEntries([...text.matchAll(pair)].map(([, code, value]) => [code, Number(value)]));
}

/** @param {{value: number, bonus: number, dice: Keys[], stats: Record<string, number>}} roll */
function rollView({ value, bonus, dice, stats }) {
  const die = (/** @type {Keys} */ { sides, value, kept, fudge }) =>
    h(
      "span",
      { class: kept ? "die" : "die dropped", title: kept ? null : "Not counted" },
      value,
      h("small", {}, fudge ? "dF" : `d${sides}`),
    );
  return h(
    "div",
    { class: "row roll" },
    h("output", { "aria-label": "Result" }, number(value, 4)),
    dice.slice(0, MOST_DICE_SHOWN).map(die),
    dice.length > MOST_DICE_SHOWN && quiet(`and ${number(dice.length - MOST_DICE_SHOWN)} more`),
    dice.length > 0 && h("span", { class: "badge" }, `bonus ${signed(bonus)}`),
    Object.entries(stats).map(([code, read]) => h("span", { class: "badge" }, `${code} ${number(read)}`)),
  );
}

/**
 * @param {{min: number, max: number, mean: number, variance: number, samples?: number, outcomes: Keys[]}} odds
 * @param {number} rolled
 * @param {number} pixels
 */
function oddsView({ min, max, mean, variance, samples, outcomes }, rolled, pixels) {
  const size = Math.ceil(outcomes.length / MOST_COLUMNS);
  const columns = [];
  let atLeast = 1;
  for (let start = 0; start < outcomes.length; start += size) {
    const group = outcomes.slice(start, start + size);
    const low = group[0].value;
    const high = group[group.length - 1].value;
    const share = group.reduce((sum, { probability }) => sum + probability, 0);
    const range = low === high ? number(low) : `${number(low)} to ${number(high)}`;
    /** @type {[string, number][]} */
    const parts = [[low <= rolled && rolled <= high ? "rolled" : "odds", share]];
    const title = `${range}: ${percent(share, 2)}\n${number(low)} or more: ${percent(Math.max(atLeast, 0), 2)}`;
    columns.push({ label: number(low, 1), title, parts });
    atLeast -= share;
  }
  const figures = { Lowest: min, Mean: mean, Highest: max, Deviation: Math.sqrt(variance) };
  return [
    h(
      "div",
      { class: "figures" },
      Object.entries(figures).map(([label, value]) => figure(label, number(value))),
    ),
    chart(`The odds of each result, from ${number(min)} to ${number(max)}`, columns, {
      room: Math.max(pixels / 8, 30),
    }),
    quiet(samples ? `Estimated from ${number(samples)} rolls.` : "Exact odds.", " Point at a column for its chance."),
  ];
}
