// A game that the page plays step by step. The page holds its save, so the server can come and go between steps.

import { callAll, status } from "../api.js";
import { noteRunErrors } from "../health.js";
import { chosenLanguage, narrated } from "./narration.js";
import { inputsOf } from "./replay.js";

/** @import {Keys, Problem} from "../types.js" */
/**
 * @typedef {object} Run
 * @property {string} seed
 * @property {string | null} save The game as it stands, once it has taken a step.
 * @property {Keys[]} events The latest of its events, narrated.
 * @property {string} content The content and the language that its last step was played with.
 * @property {unknown[]} inputs All that was done to it, as a replay has that.
 * @property {{save: string, inputs: number} | null} checkpoint Where it stood when it last took other content.
 */

const MOST_EVENTS_KEPT = 2000;
/** The warnings that a game gives again each time that it is loaded. */
const GIVEN_ON_LOAD = ["dormant", "language", "switched_off"];

const currentContent = () => `${status.content} ${chosenLanguage()}`;
/** @type {(run: Run) => boolean} */
export const isUpToDate = (run) => run.content === currentContent();

/** @type {(seed: string) => Run} */
export const newRun = (seed) => ({ seed, save: null, events: [], content: "", inputs: [], checkpoint: null });

/** @type {(run: Run) => Run} The same run, going on with the content as it is now. */
export function caughtUp(run) {
  const hasChanged = run.save !== null && !isUpToDate(run);
  const checkpoint = hasChanged ? { save: String(run.save), inputs: run.inputs.length } : run.checkpoint;
  return { ...run, content: currentContent(), checkpoint };
}

/**
 * Makes calls on a copy of a run, and gives their results.
 * @param {Run} run
 * @param {[string, Keys][]} calls
 */
async function onCopy(run, calls) {
  const session = crypto.randomUUID();
  const results = await callAll([
    run.save ? ["load_session", { session, save: run.save }] : ["new_session", { session, seed: run.seed }],
    ["set_language", { session, language: chosenLanguage() }],
    ...calls.map(([method, params]) => /** @type {[string, Keys]} */ ([method, { session, ...params }])),
    ["close_session", { session }],
  ]);
  return results.slice(2, -1);
}

/** @type {(run: Run, calls: [string, Keys][]) => Promise<any[]>} The values of calls whose effects are dropped. */
export const look = async (run, calls) => (await onCopy(run, calls)).map(({ value }) => value);

/**
 * Calls a method on a copy of a run. The run itself is left as it is, so a step that fails changes nothing.
 * @param {Run} run
 * @param {string} method
 * @param {Keys} [params]
 * @returns {Promise<{run: Run, value: any, events: Keys[]}>}
 */
export async function play(run, method, params = {}) {
  const current = caughtUp(run);
  const [played, save] = await onCopy(run, [
    [method, params],
    ["save_session", {}],
  ]);
  const isRepeat = (/** @type {Keys} */ { code, message }) =>
    GIVEN_ON_LOAD.includes(code) && run.events.some((earlier) => earlier.message === message);
  const events = await narrated(played.events.filter((/** @type {Keys} */ event) => !isRepeat(event)));
  noteRunErrors(problemsIn(events));
  const inputs = [...run.inputs, ...inputsOf(method, params)];
  const next = { ...current, save, inputs, events: [...run.events, ...events].slice(-MOST_EVENTS_KEPT) };
  return { run: next, value: played.value, events };
}

/** @type {(events: Keys[]) => Problem[]} */
export const problemsIn = (events) => /** @type {Problem[]} */ (events.filter(({ type }) => type === "diagnostic"));

/** Gives a function that starts each piece of work when the one before has ended. */
export function oneAtATime() {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  /** @type {(work: () => Promise<void>) => Promise<void>} */
  return (work) => {
    const next = last.then(work, work);
    last = next;
    return next;
  };
}
