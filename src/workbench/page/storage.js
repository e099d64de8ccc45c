// What a tab keeps through a reload of the page.

import { toast } from "./dom.js";

/** @type {Set<string>} */
const tooLarge = new Set();

/**
 * @template T
 * @param {string} key
 * @param {T} otherwise
 * @returns {T}
 */
export function recall(key, otherwise) {
  return JSON.parse(sessionStorage.getItem(key) ?? "null") ?? otherwise;
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function remember(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
    tooLarge.delete(key);
  } catch {
    // An older state must not come back as if it were the last.
    sessionStorage.removeItem(key);
    if (!tooLarge.has(key)) toast(`The browser has no room to keep the ${key} through a reload.`);
    tooLarge.add(key);
  }
}

/**
 * Has a control start with the value that it had before a reload. A select must have its options by then.
 * @template {HTMLInputElement | HTMLSelectElement} C
 * @param {string} key
 * @param {C} control
 */
export function remembered(key, control) {
  if (control instanceof HTMLInputElement && control.type === "checkbox") {
    control.checked = recall(key, control.checked);
    control.addEventListener("input", () => remember(key, control.checked));
  } else {
    control.value = recall(key, control.value);
    control.addEventListener("input", () => remember(key, control.value));
  }
  return control;
}
