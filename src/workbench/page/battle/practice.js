// A practice fight, in which the user makes a side's decisions.

import { fill, h, panel } from "../dom.js";
import { recall, remember } from "../storage.js";
import { fightView, replaceFight } from "./fight.js";
import { logView } from "./log.js";
import { replayButton } from "./replay.js";
import { reportView } from "./report.js";
import { caughtUp, isUpToDate, newRun, oneAtATime, play } from "./run.js";

/** @import {Fight, Keys} from "../types.js" */
/** @import {Run} from "./run.js" */
/** @typedef {{run: Run, fight: Fight | null, report: Keys | null}} State */

const KEY = "practice run";

export function practiceResult() {
  let state = recall(KEY, /** @type {State | null} */ (null));
  let log = logView(state?.run.events);
  const scroller = h("div", { class: "scroll", tabindex: 0 }, log.element);
  const logPanel = panel("Log", scroller);
  const element = h("div", { class: "stack practice", "data-answers": true });
  const inTurn = oneAtATime();

  function draw() {
    if (!state) return;
    const { run, fight, report } = state;
    const tools = replayButton("practice", run);
    if (fight) replaceFight(element, () => fightView(fight, run, step, { tools, log: logPanel }));
    else fill(element, report && reportView(report, tools), logPanel);
    scroller.scrollTop = scroller.scrollHeight;
  }

  /**
   * @param {State} next
   * @param {Keys[]} events
   */
  function commit(next, events) {
    state = next;
    remember(KEY, state);
    log.add(events);
    draw();
  }

  /** @type {(method: string, params?: Keys) => Promise<void>} */
  const step = (method, params) =>
    inTurn(async () => {
      if (!state) return;
      const { run, value, events } = await play(state.run, method, params);
      commit({ run, ...value }, events);
    });

  /** @param {Keys} matchup */
  const start = (matchup) =>
    inTurn(async () => {
      const params = { ...matchup, mode: "encounter" };
      const { run, value, events } = await play(newRun(matchup.seed), "start_fight", params);
      log = logView();
      fill(scroller, log.element);
      commit({ run, ...value }, events);
    });

  /** A fight that is waiting goes on with the new content. Only looking at it commits to nothing. */
  const refresh = () =>
    inTurn(async () => {
      if (!element.hasChildNodes()) draw();
      scroller.scrollTop = scroller.scrollHeight;
      if (!state?.fight || isUpToDate(state.run)) return;
      const run = caughtUp(state.run);
      const { value } = await play(run, "fight");
      commit({ ...state, run, fight: value }, []);
    });

  return { element, start, refresh, isUnderWay: () => Boolean(state?.fight) };
}
