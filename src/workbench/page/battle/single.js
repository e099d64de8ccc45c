// One battle, which is fought again from its seed when the files change.

import { callAll, latestOnly, status } from "../api.js";
import { fill, h, panel } from "../dom.js";
import { noteRunErrors } from "../health.js";
import { redraw } from "../redraw.js";
import { logView } from "./log.js";
import { chosenLanguage, narrated } from "./narration.js";
import { inputsOf, replayButton } from "./replay.js";
import { reportView } from "./report.js";

/** @import {Keys} from "../types.js" */

/** @type {(matchup: Keys) => Promise<Keys>} */
async function narratedBattle(matchup) {
  const session = crypto.randomUUID();
  const [, { value }] = await callAll([
    ["new_session", { session, seed: matchup.seed, language: chosenLanguage() }],
    ["battle", { session, ...matchup, explain: true }],
    ["close_session", { session }],
  ]);
  return { ...value, events: await narrated(value.events) };
}

export function battleResult() {
  const element = h("div", { class: "stack" });
  const latest = latestOnly();
  let shown = "";

  /** @param {Keys} matchup */
  async function fight(matchup) {
    const wanted = JSON.stringify([matchup, status.revision, chosenLanguage()]);
    // An answer that is still on its way is for another matchup.
    if (wanted === shown) return latest(Promise.resolve());
    const value = await latest(narratedBattle(matchup));
    shown = wanted;
    noteRunErrors(value.diagnostics);
    const log = panel(value.mode === "clash" ? "Phases" : "Rounds", logView(value.events).element);
    const run = { seed: matchup.seed, inputs: inputsOf("start_fight", matchup), save: null, checkpoint: null };
    redraw(element, () => fill(element, reportView(value, replayButton("battle", run)), log));
  }

  return { element, fight };
}
