// Long work on the server: follows it, stops it, keeps it through a reload, and replaces it when the files change.

import { call, Refusal, status } from "./api.js";
import { oneAtATime } from "./battle/run.js";
import { button, fill, h, panel, quiet } from "./dom.js";
import { noteRunErrors } from "./health.js";
import { problemsOf, problemView } from "./problems.js";
import { redraw } from "./redraw.js";
import { recall, remember } from "./storage.js";

/** @import {Child} from "./dom.js" */
/** @import {Keys, Problem} from "./types.js" */
/**
 * @typedef {object} State
 * @property {Keys} request
 * @property {string} content What the latest run was started with.
 * @property {string | null} running Its name on the server, until it ends.
 * @property {boolean} isStopped Whether the user has stopped it.
 * @property {Keys | null} report Of the last run that ended.
 * @property {Keys | null} before Of the whole run before that, if the files changed in between.
 * @property {Problem[]} failure Why the latest run ended without a report.
 */
/**
 * @typedef {object} Methods How the server is asked for one sort of work.
 * @property {(name: string, request: Keys, lease_ms: number) => Promise<unknown>} start
 * @property {(name: string, timeout_ms: number) => Promise<Keys>} poll
 * @property {(name: string) => Promise<Keys>} stop
 * @property {string} lost The code of the refusal for a run that the server does not know.
 */
/**
 * @typedef {object} Looks
 * @property {(polled: Keys, request: Keys) => {share: number, text: Child, soFar?: Child}} progress
 * @property {(report: Keys, state: State) => Child} report
 */

const POLL_MS = 200;
const RETRY_MS = 1000;
/** The server drops a run this long after its tab has closed. A reload is back sooner. */
const LEASE_MS = 3000;

/** @type {Methods} Rankings, sweeps and searches. */
export const LAB = {
  start: (job, request, lease_ms) => call("page.start_job", { job, request, lease_ms }),
  poll: (job, timeout_ms) => call("page.poll_job", { job, timeout_ms }),
  stop: (job) => call("page.stop_job", { job }),
  lost: "no_job",
};

/**
 * @param {string} key What it is remembered under.
 * @param {Methods} methods
 * @param {Looks} looks
 */
export function longJob(key, methods, looks) {
  let state = recall(key, /** @type {State | null} */ (null));
  const bar = h("progress", { "aria-label": "Battles fought" });
  const figures = h("div", { class: "grow" });
  const soFar = h("div", { class: "stack" });
  const progress = panel("Progress", h("div", { class: "row" }, figures, button("Stop", stop)), bar, soFar);
  const outdated = h("div", { class: "banner" }, "The files have changed since this run was stopped. Start it again.");
  const failure = h("div", { role: "alert" });
  const reports = h("div", { class: "stack" });
  const element = h("div", { class: "stack job" }, progress, outdated, failure, reports);
  const inTurn = oneAtATime();

  function draw() {
    progress.hidden = !state?.running;
    if (!state?.running) fill(soFar);
    const isStale = Boolean(state?.running) || state?.content !== status.content;
    outdated.hidden = !(state?.report && state.isStopped && !state.running && isStale);
    fill(failure, state?.failure.map(problemView));
    reports.classList.toggle("stale", isStale);
    redraw(reports, () => fill(reports, state?.report && looks.report(state.report, state)));
  }

  /** @param {State} next */
  function commit(next) {
    state = next;
    remember(key, state);
    draw();
  }

  /** @param {Keys} polled */
  function showProgress(polled) {
    if (!state) return;
    const shown = looks.progress(polled, state.request);
    bar.value = shown.share || 0;
    fill(figures, shown.text);
    fill(soFar, shown.soFar);
  }

  /** If this does not arrive, the run's lease ends it. */
  function dropRun() {
    if (state?.running) methods.stop(state.running).catch(problemsOf);
  }

  /**
   * Starts a run. Only once the server has taken it does it replace the one before.
   * @param {Pick<State, "request" | "report" | "before">} wanted
   */
  async function launch({ request, report, before }) {
    const name = crypto.randomUUID();
    const { content } = status;
    await methods.start(name, request, LEASE_MS);
    dropRun();
    commit({ request, report, before, content, running: name, isStopped: false, failure: [] });
    showProgress({});
    follow(name);
  }

  /** @param {string} name */
  async function follow(name) {
    while (state?.running === name) {
      try {
        const polled = await methods.poll(name, POLL_MS);
        if (polled.report) finish(name, polled.report);
        else if (state?.running === name) showProgress(polled);
      } catch (error) {
        await inTurn(() => recover(name, error));
        if (state?.running === name) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  }

  /**
   * A run that the server has lost, by a restart or a long sleep, starts again from its seed.
   * @param {string} name
   * @param {unknown} error
   */
  async function recover(name, error) {
    if (state?.running !== name) return;
    const isLost = problemsOf(error)[0].code === methods.lost;
    if (isLost && state.isStopped) return commit({ ...state, running: null, report: null });
    const refusal = isLost ? await launch(state).catch((refused) => refused) : error;
    if (!refusal) return;
    const problems = problemsOf(refusal);
    if (refusal.reason === "unanswered") fill(figures, problems.map(problemView), quiet("Trying again…"));
    else commit({ ...state, running: null, report: null, failure: problems });
  }

  /**
   * @param {string} name
   * @param {Keys} report
   */
  function finish(name, report) {
    if (state?.running !== name) return;
    if (state.content === status.content) noteRunErrors(report.diagnostics);
    commit({ ...state, running: null, report });
  }

  function stop() {
    return inTurn(async () => {
      const name = state?.running;
      if (!state || !name) return;
      commit({ ...state, isStopped: true });
      try {
        finish(name, (await methods.stop(name)).report);
      } catch (error) {
        // With the server gone, or the run, there is no report to be had. The last one is of other content.
        if (!(error instanceof Refusal)) throw error;
        if (state.running === name) commit({ ...state, running: null, report: null });
      }
    });
  }

  /** @type {(request: Keys) => Promise<void>} */
  const start = (request) => inTurn(() => launch({ request, report: null, before: null }));

  /** Runs it again if the files have changed, unless the user stopped it. */
  const refresh = () =>
    inTurn(async () => {
      if (!state || state.content === status.content || state.isStopped) return draw();
      try {
        await launch({ ...state, before: state.report });
      } catch (error) {
        dropRun();
        // A run that is cut short here must not pass for one of the content that it began with.
        commit({ ...state, running: null, failure: [], content: state.running ? "" : state.content });
        throw error;
      }
    });

  /**
   * Makes an edit that the report does not depend on, and so does not run again for it.
   * @param {(content: string) => Promise<string>} edit Is given the report's content, and gives the new one.
   */
  const outlive = (edit) =>
    inTurn(async () => {
      if (!state) return;
      const content = await edit(state.content);
      commit({ ...state, content });
    });

  draw();
  if (state?.running) follow(state.running);
  return {
    element,
    start,
    stop,
    refresh,
    outlive,
    request: () => state?.request,
    isRunning: () => Boolean(state?.running),
  };
}
