// Runs a simulation on the server: follows it, stops it, and replaces it when the files change.

import { call, Refusal, status } from "../api.js";
import { button, fill, h, panel, quiet } from "../dom.js";
import { count, number, percent } from "../format.js";
import { noteRunErrors } from "../health.js";
import { problemsOf, problemView } from "../problems.js";
import { redraw } from "../redraw.js";
import { recall, remember } from "../storage.js";
import { oneAtATime } from "./run.js";
import { simulationView } from "./simulation.js";

/** @import {Keys} from "../types.js" */
/**
 * @typedef {object} State
 * @property {Keys} matchup
 * @property {number} battles
 * @property {string} content What the latest run was started with.
 * @property {string | null} running Its name on the server, until it ends.
 * @property {Keys | null} report Of the last run that ended.
 * @property {Keys | null} before Of the whole run before that, if the files changed in between.
 */

const KEY = "simulation";
const POLL_MS = 200;
const RETRY_MS = 1000;
/** The server drops a run this long after its tab has closed. A reload is back sooner. */
const LEASE_MS = 3000;

/** @param {(seed: string) => void} replay */
export function simulationResult(replay) {
  let state = recall(KEY, /** @type {State | null} */ (null));
  const bar = h("progress", { "aria-label": "Battles fought" });
  const figures = h("div", { class: "grow" });
  const progress = panel("Progress", h("div", { class: "row" }, figures, button("Stop", stop)), bar);
  const outdated = h("div", { class: "banner" }, "The files have changed since this run was stopped. Simulate again.");
  const reports = h("div", { class: "stack" });
  const element = h("div", { class: "stack simulator" }, progress, outdated, reports);
  const inTurn = oneAtATime();

  const wasStopped = () => Boolean(state?.report && state.report.battles < state.battles);

  function draw() {
    const { running, report, before, battles = 0 } = state ?? {};
    progress.hidden = !running;
    outdated.hidden = Boolean(running) || !wasStopped() || state?.content === status.content;
    reports.classList.toggle("stale", Boolean(running) || !outdated.hidden);
    redraw(reports, () =>
      fill(reports, report && simulationView(report, { before: running ? null : before, asked: battles, replay })),
    );
  }

  /** @param {State} next */
  function commit(next) {
    state = next;
    remember(KEY, state);
    draw();
  }

  /** @param {Keys | null} estimate */
  function showEstimate(estimate) {
    const { battles = 0, win, interval } = estimate ?? {};
    bar.value = battles / (state?.battles ?? 1);
    const rate = estimate && ` · wins ${percent(win)} so far (${percent(interval.low)} to ${percent(interval.high)})`;
    fill(figures, `${number(battles)} of ${count(state?.battles ?? 0, "battle")}`, rate);
  }

  /**
   * Starts a run. Only once the server has taken it does it replace the one before.
   * @param {Pick<State, "matchup" | "battles" | "report" | "before">} wanted
   */
  async function launch(wanted) {
    const simulation = crypto.randomUUID();
    const { content } = status;
    await call("start_simulation", { ...wanted.matchup, simulation, battles: wanted.battles, lease_ms: LEASE_MS });
    // If this does not arrive, its lease ends it.
    if (state?.running) call("stop_simulation", { simulation: state.running }).catch(problemsOf);
    commit({ ...wanted, content, running: simulation });
    showEstimate(null);
    follow(simulation);
  }

  /** @param {string} simulation */
  async function follow(simulation) {
    while (state?.running === simulation) {
      try {
        const { estimate, report } = await call("poll_simulation", { simulation, timeout_ms: POLL_MS });
        if (report) finish(simulation, report);
        else if (state?.running === simulation) showEstimate(estimate);
      } catch (error) {
        await inTurn(() => recover(simulation, error));
        if (state?.running === simulation) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  }

  /**
   * A run that the server has lost, by a restart or a long sleep, starts again from its seed.
   * @param {string} simulation
   * @param {unknown} error
   */
  async function recover(simulation, error) {
    if (state?.running !== simulation) return;
    const isLost = problemsOf(error)[0].code === "no_simulation";
    const failure = isLost ? await launch(state).catch((refusal) => refusal) : error;
    if (failure instanceof Refusal) fill(figures, failure.problems.map(problemView), quiet("Trying again…"));
  }

  /**
   * @param {string} simulation
   * @param {Keys} report
   */
  function finish(simulation, report) {
    if (state?.running !== simulation) return;
    if (state.content === status.content) noteRunErrors(report.diagnostics);
    commit({ ...state, running: null, report });
  }

  function stop() {
    return inTurn(async () => {
      const simulation = state?.running;
      if (!state || !simulation) return;
      try {
        finish(simulation, (await call("stop_simulation", { simulation })).report);
      } catch (error) {
        // With the server gone, or the run, there is no report to be had. The last one is of other content.
        if (!(error instanceof Refusal)) throw error;
        if (state.running === simulation) commit({ ...state, running: null, report: null });
      }
    });
  }

  /** @type {(matchup: Keys, battles: number) => Promise<void>} */
  const start = (matchup, battles) => inTurn(() => launch({ matchup, battles, report: null, before: null }));

  const refresh = () =>
    inTurn(async () => {
      const hasEndedEarly = !state?.running && (wasStopped() || !state?.report);
      if (!state || state.content === status.content || hasEndedEarly) return draw();
      try {
        await launch({ ...state, before: state.report });
      } catch (error) {
        if (state.running) call("stop_simulation", { simulation: state.running }).catch(problemsOf);
        commit({ ...state, running: null });
        throw error;
      }
    });

  draw();
  if (state?.running) follow(state.running);
  return { element, start, stop, refresh, matchup: () => state?.matchup };
}
