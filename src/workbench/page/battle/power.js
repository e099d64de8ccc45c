// How a unit's power comes from its base, step by step, in the order in which the engine applies them.

import { number, signed } from "../format.js";

/** @import {Keys} from "../types.js" */
/**
 * @typedef {object} Step
 * @property {string} amount What it does, such as `×1.2`.
 * @property {Keys | string} source A term or a buff, or words for what is neither.
 * @property {number} value The total after it.
 */

/** @param {Keys} term */
export function describeTerm({ change, value }) {
  /** @type {Record<string, string>} */
  const texts = {
    flat: signed(value),
    variance: `variance locked at ${number(value, 4)}`,
    eliminated: "eliminated",
    set: `set to ${number(value)}`,
  };
  return texts[change] ?? `×${number(value, 4)}`;
}

/**
 * Additions come first, then percentages, which add up before they apply, and then the last `=`.
 * @param {number} base
 * @param {Keys[]} buffs
 * @returns {Step[]}
 */
export function buffSteps(base, buffs) {
  /** @type {Step[]} */
  const steps = [];
  let sum = base;
  for (const buff of buffs.filter(({ op }) => op === "+")) {
    sum += buff.value;
    steps.push({ amount: signed(buff.value), source: buff, value: sum });
  }
  let factor = 1;
  for (const buff of buffs.filter(({ op }) => op === "%")) {
    factor += buff.value;
    steps.push({ amount: `${signed(buff.value * 100)}% of ${number(sum)}`, source: buff, value: sum * factor });
  }
  for (const buff of buffs.filter(({ op }) => op === "=")) {
    steps.push({ amount: `set to ${number(buff.value)}`, source: buff, value: buff.value });
  }
  return steps;
}

/**
 * @param {number} base With its buffs.
 * @param {Keys[]} terms
 * @param {number} variance
 * @returns {Step[]}
 */
export function powerSteps(base, terms, variance) {
  /** @type {Step[]} */
  const steps = [];
  let value = base;
  const add = (/** @type {string} */ amount, /** @type {Step["source"]} */ source, /** @type {number} */ after) => {
    value = after;
    steps.push({ amount, source, value });
  };
  const termsOf = (/** @type {string[]} */ ...changes) => terms.filter(({ change }) => changes.includes(change));

  for (const term of termsOf("factor", "multiplier")) add(describeTerm(term), term, value * term.value);
  for (const term of termsOf("flat")) add(describeTerm(term), term, value + term.value);
  const lock = termsOf("variance").findLast((term) => term.value === variance);
  add(lock ? describeTerm(lock) : `×${number(variance, 4)}`, lock ?? "variance", value * variance);
  if (value < 0) add("set to 0", "never below 0", 0);
  for (const term of termsOf("eliminated", "set"))
    add(describeTerm(term), term, term.change === "set" ? term.value : 0);
  return steps;
}
