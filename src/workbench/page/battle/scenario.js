// The Scenario view: plays a scenario, with its choices and, if wanted, its fights.

import { read, Session, status } from "../api.js";
import { button, fill, form, h, labelled, panel, setOptions } from "../dom.js";
import { attempt } from "../problems.js";
import { fightView, focusFight, replaceFight } from "./fight.js";
import { logView } from "./log.js";
import { seedInput } from "./seed.js";

/** @import {Keys, View} from "../types.js" */

/** @returns {View} */
export function scenarioView() {
  const [name, seed, session] = [h("select"), seedInput(), new Session()];
  seed.input.placeholder = "the scenario’s own, or random";
  const ownFights = h("input", { type: "checkbox" });
  const [refused, waiting] = [h("div", { role: "alert" }), h("div", { class: "stack" })];
  const transcript = h("div", { class: "story" }, h("p", { class: "empty" }, "Pick a scenario and press Play."));
  const play = h("button", { class: "primary" }, "Play");
  /** @type {Keys[]} */
  let scenarios = [];
  let [log, isWaiting, revision] = [logView(), false, status.revision];

  const controls = [
    labelled("Scenario", name),
    labelled("Seed", seed.input),
    h("label", { class: "row" }, ownFights, "Play the allies’ turns myself"),
    play,
  ];
  const element = h(
    "div",
    { class: "page wide-right", onkeydown: chooseByDigit },
    panel(
      "Play",
      form({ class: "stack" }, () => attempt(refused, start), controls),
      refused,
    ),
    panel("Story", transcript, waiting),
  );

  async function start() {
    await session.restart(seed.value(scenarios.find((scenario) => scenario.name === name.value)?.seed));
    log = logView();
    fill(transcript, log.element);
    await advance("start_scenario", { name: name.value });
  }

  /** @type {(method: string, params?: Keys, isOnReload?: boolean) => Promise<void>} */
  async function advance(method, params, isOnReload = false) {
    const { value: progress, events } = await session.call(method, { ...params, play_fights: ownFights.checked });
    log.add(events);
    log.foldRounds();
    isWaiting = progress.type !== "ended";
    if (progress.type === "fight") return fightStep("fight");
    const option = (/** @type {string} */ text, /** @type {number} */ index) => {
      const choose = () => {
        fill(waiting);
        return attempt(refused, () => advance("choose", { number: index + 1 }));
      };
      return button([h("kbd", {}, index + 1), text], choose, { class: "option" });
    };
    fill(waiting, progress.options?.map(option));
    if (!isOnReload) waiting.querySelector("button")?.focus();
  }

  /** @param {KeyboardEvent} event */
  function chooseByDigit({ key, target, ctrlKey, altKey, metaKey, repeat }) {
    if (ctrlKey || altKey || metaKey || repeat || !waiting.contains(/** @type {Node} */ (target))) return;
    /** @type {HTMLElement | undefined} */ (waiting.querySelectorAll(".option")[Number(key) - 1])?.click();
  }

  /** @type {(method: string, params?: Keys) => Promise<void>} */
  async function fightStep(method, params) {
    const { value, events } = await session.call(method, params);
    const fight = method === "fight" ? value : value.fight;
    log.add(events);
    if (!fight) return advance("resume");
    replaceFight(waiting, fightView(fight, fightStep));
    if (document.activeElement === document.body) focusFight(waiting);
    waiting.scrollIntoView({ block: "end" });
  }

  /** @param {string[]} route */
  async function show([wanted]) {
    scenarios = await read("scenarios");
    setOptions(
      name,
      scenarios.length ? scenarios.map((scenario) => [scenario.name]) : [["", "No mod has one"]],
      wanted,
    );
    play.disabled = scenarios.length === 0;
    // A run that is waiting goes on with the new content.
    if (isWaiting && revision !== status.revision) attempt(refused, () => advance("resume", {}, true));
    revision = status.revision;
  }

  return { element, show };
}
