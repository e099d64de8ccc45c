// Saves a run as a replay, which `skillforge replay` and a mod's tests play again.

import { call } from "../api.js";
import { button, h, toast } from "../dom.js";
import { problemsOf } from "../problems.js";
import { chosenLanguage } from "./narration.js";

/** @import {Keys} from "../types.js" */
/** @import {Run} from "./run.js" */

/** The browser has begun to read the file by then. */
const KEEP_FILE_MS = 60_000;

/**
 * What a replay holds of a call: nothing, for one that only looks.
 * @param {string} method
 * @param {Keys} params
 * @returns {unknown[]}
 */
export function inputsOf(method, { play_fights, ...params }) {
  /** @type {Record<string, unknown>} */
  const inputs = {
    start_fight: { start_fight: params },
    decide: { decide: params.choice },
    stop_fight: "stop_fight",
    start_scenario: { start_scenario: params.name },
    choose: { choose: params.number },
    resume: "resume",
  };
  return [play_fights !== undefined && { play_scenario_fights: play_fights }, inputs[method]].filter(Boolean);
}

/**
 * @param {string} name Of the file, less its seed and its extension.
 * @param {Pick<Run, "seed" | "inputs" | "save" | "checkpoint">} run
 */
export function replayButton(name, { seed, inputs, save, checkpoint }) {
  async function download() {
    const { text, is_whole } = await call("page.record", {
      seed,
      inputs,
      save,
      checkpoint,
      language: chosenLanguage(),
    });
    const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
    h("a", { href, download: `${name}-${seed}.replay` }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE_MS);
    if (!is_whole) toast("The files changed during this run, so its replay starts at the last change.");
  }
  const explain = (/** @type {unknown} */ error) => {
    const [{ message, hint }] = problemsOf(error);
    toast(`No replay was saved: ${[message, hint].filter(Boolean).join("; ")}.`);
  };
  const saveButton = button("Save as a replay", () => download().catch(explain), { class: "chip" });
  return h("span", { "data-answers": true }, saveButton);
}
