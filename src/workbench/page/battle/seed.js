// A field for a seed.

import { Refusal } from "../api.js";
import { h } from "../dom.js";
import { remembered } from "../storage.js";

/** @param {string} key What it is remembered under. */
export function seedInput(key) {
  const input = remembered(key, h("input", { inputmode: "numeric", placeholder: "random", autocomplete: "off" }));

  /** @param {string | number | null} [otherwise] The seed for an empty field. Without this, one is drawn. */
  function value(otherwise) {
    const text = input.value.trim() || String(otherwise ?? Math.floor(Math.random() * 1e6));
    if (!/^\d+$/.test(text) || BigInt(text) >= 2n ** 64n) throw new Refusal("a seed is a whole number, such as `7`");
    return String(BigInt(text));
  }

  return { input, value };
}
