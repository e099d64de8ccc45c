// Every problem that is true now: in the files, in the save, and in the scripts that have been run.

import { status } from "./api.js";

/** @import {Problem} from "./types.js" */

/** @type {Map<string, Problem>} */
const runErrors = new Map();
/** The content that `runErrors` were met with. */
let content = "";

/**
 * Keeps the errors that a battle or a scenario met, until the files change.
 * @param {Problem[]} problems
 */
export function noteRunErrors(problems) {
  if (content !== status.content) runErrors.clear();
  content = status.content;
  for (const problem of problems.filter(({ severity, file }) => severity === "error" && file)) {
    runErrors.set(JSON.stringify([problem.file, problem.line, problem.message]), problem);
  }
  dispatchEvent(new Event("healthchange"));
}

export const currentRunErrors = () => (content === status.content ? [...runErrors.values()] : []);

/** @type {() => Problem[]} */
export const allProblems = () => [
  ...status.diagnostics,
  ...(status.save?.problem ? [status.save.problem] : []),
  ...currentRunErrors(),
];
