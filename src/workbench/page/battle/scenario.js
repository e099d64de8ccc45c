// The Scenario view: plays a scenario, with its choices and, if wanted, its fights.

import { list, read, Refusal, status } from "../api.js";
import { button, fill, form, h, labelled, panel, setOptions } from "../dom.js";
import { address } from "../format.js";
import { attempt } from "../problems.js";
import { redraw } from "../redraw.js";
import { recall, remember, remembered } from "../storage.js";
import { fightView, focusFight, replaceFight } from "./fight.js";
import { logView } from "./log.js";
import { replayButton } from "./replay.js";
import { isUpToDate, newRun, oneAtATime, play, problemsIn } from "./run.js";
import { seedInput } from "./seed.js";

/** @import {Fight, Keys, View} from "../types.js" */
/** @import {Run} from "./run.js" */
/**
 * @typedef {object} State
 * @property {string} name
 * @property {Run} run
 * @property {Keys} progress What the run is waiting for.
 * @property {Fight | null} fight
 */
/** @typedef {{state: State, events: Keys[]}} Played */

const KEY = "scenario run";

/** @returns {View} */
export function scenarioView() {
  let state = recall(KEY, /** @type {State | null} */ (null));
  /** @type {Keys[]} */
  let scenarios = [];
  let log = logView(state?.run.events);
  const inTurn = oneAtATime();

  const name = h("select", { oninput: () => remember("scenario name", name.value) });
  const seed = seedInput("scenario seed");
  seed.input.placeholder = "the scenario’s own, or random";
  const ownFights = remembered("own fights", h("input", { type: "checkbox" }));
  const playButton = h("button", { class: "primary", disabled: true }, "Play");
  const startRefused = h("div", { role: "alert" });
  const stepRefused = h("div", { role: "alert" });
  const about = h("p", { class: "quiet" });
  const tools = h("div", { class: "row" });
  const transcript = h(
    "div",
    { class: "story" },
    state ? log.element : h("p", { class: "empty" }, "Pick a scenario and press Play."),
  );
  const question = h("div", { class: "stack", "data-answers": true, onkeydown: chooseByDigit });
  const controls = [
    labelled("Scenario", name),
    labelled("Seed", seed.input),
    h("label", { class: "row" }, ownFights, "Play the allies’ turns myself"),
    playButton,
  ];
  const element = h(
    "div",
    { class: "page wide-right" },
    panel("Play", form({ class: "stack" }, start, controls), startRefused, tools),
    panel("Story", about, transcript, stepRefused, question),
  );

  /**
   * Plays on from a state until the user has something to decide. Nothing on screen changes.
   * @param {{name: string, run: Run}} from
   * @param {string} method
   * @param {Keys} [params]
   * @returns {Promise<Played>}
   */
  async function playOn({ name, run }, method, params) {
    /** @type {Keys[]} */
    let events = [];
    const step = async (/** @type {string} */ next, /** @type {Keys | undefined} */ given = undefined) => {
      const played = await play(run, next, given);
      run = played.run;
      events = events.concat(played.events);
      return played.value;
    };
    const settings = { play_fights: ownFights.checked };
    const isInFight = ["decide", "stop_fight"].includes(method);
    let fight = isInFight ? (await step(method, params)).fight : null;
    let progress = { type: "fight" };
    if (!fight) progress = await (isInFight ? step("resume", settings) : step(method, { ...params, ...settings }));
    if (progress.type === "fight") fight ??= await step("fight");
    return { state: { name, run, progress, fight }, events };
  }

  /** @param {Played} played */
  function commit(played) {
    state = played.state;
    remember(KEY, state);
    log.add(played.events);
    fill(stepRefused);
    draw();
  }

  function draw() {
    if (!state) return;
    const { name, run, progress, fight } = state;
    fill(about, `${name} · seed ${run.seed}`);
    redraw(tools, () => fill(tools, replayButton(name, run)));
    log.hideFight(fight !== null);
    if (fight) return drawFight(fight, run);
    log.foldRounds();
    const option = (/** @type {string} */ text, /** @type {number} */ index) =>
      button([h("kbd", {}, index + 1), text], () => choose(index + 1), { class: "option" });
    redraw(question, () => fill(question, progress.options?.map(option)));
  }

  /**
   * A fight has its log beside it, and the story takes that over once the fight has ended.
   * @param {Fight} fight
   * @param {Run} run
   */
  function drawFight(fight, run) {
    const start = run.events.findLastIndex(({ type }) => type === "battle_started");
    const scroller = h("div", { class: "scroll", tabindex: 0 }, logView(run.events.slice(Math.max(start, 0))).element);
    replaceFight(question, () => fightView(fight, run, answer, { log: panel("Log", scroller) }));
    scroller.scrollTop = scroller.scrollHeight;
  }

  function goToQuestion() {
    if (!state?.fight) return question.querySelector("button")?.focus();
    if (!question.contains(document.activeElement)) focusFight(question);
    question.scrollIntoView({ block: "end" });
  }

  function start() {
    const begin = async () => {
      const run = newRun(seed.value(scenarios.find((scenario) => scenario.name === name.value)?.seed));
      const played = await playOn({ name: name.value, run }, "start_scenario", { name: name.value });
      log = logView();
      fill(transcript, log.element);
      commit(played);
      goToQuestion();
    };
    return attempt(startRefused, () => inTurn(begin));
  }

  /** @type {(method: string, params?: Keys) => Promise<void>} */
  const answer = (method, params) =>
    inTurn(async () => {
      if (!state) return;
      commit(await playOn(state, method, params));
      goToQuestion();
    });

  /** @param {number} number */
  async function choose(number) {
    if (question.ariaBusy) return;
    question.ariaBusy = "true";
    await attempt(stepRefused, () => answer("choose", { number }));
    question.ariaBusy = null;
  }

  /** @param {KeyboardEvent} event */
  function chooseByDigit({ key, ctrlKey, altKey, metaKey, repeat }) {
    if (ctrlKey || altKey || metaKey || repeat || !/^[1-9]$/.test(key)) return;
    if (Number(key) <= (state?.progress.options?.length ?? 0)) choose(Number(key));
  }

  /** A run that is waiting goes on with the new content. If its place is gone, it waits for that to come back. */
  async function followFiles() {
    if (!state || state.progress.type === "ended" || isUpToDate(state.run)) return;
    const played = await playOn(state, "resume");
    const problems = problemsIn(played.events);
    if (played.state.progress.type === "ended" && problems.length > 0) {
      const hint = "the run is kept as it was, and goes on when that is back";
      throw new Refusal(problems[0].message, { problems: problems.map((problem) => ({ ...problem, hint })) });
    }
    commit(played);
  }

  /** @param {string[]} route */
  async function show([wanted]) {
    if (!about.hasChildNodes()) {
      draw();
      question.scrollIntoView({ block: "end" });
    }
    scenarios = await read("scenarios");
    // The fights are what a game with a rulebook of its own is played for.
    const hasRulebook = (await list("ruleset")).some(({ Id, Behavior }) => Id === status.rules && Behavior);
    ownFights.checked = recall("own fights", hasRulebook);
    const options = scenarios.length ? scenarios.map((scenario) => [scenario.name]) : [["", "No mod has one"]];
    if (wanted && !element.hidden) {
      remember("scenario name", wanted);
      history.replaceState(null, "", address("scenario"));
    }
    setOptions(name, options, recall("scenario name", state?.name));
    playButton.disabled = scenarios.length === 0;
    await attempt(stepRefused, () => inTurn(followFiles));
  }

  return { element, show };
}
