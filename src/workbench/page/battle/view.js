// The Battle view: two teams, and a battle, a practice fight or a simulation between them.

import { call, list } from "../api.js";
import { button, fill, h, labelled, panel, setOptions } from "../dom.js";
import { address, number } from "../format.js";
import { attempt } from "../problems.js";
import { recall, remember, remembered } from "../storage.js";
import { focusFight } from "./fight.js";
import { practiceResult } from "./practice.js";
import { simulationView } from "./simulation.js";
import { simulator } from "./simulator.js";
import { battleResult } from "./single.js";

/** @import {Keys, Staged, View} from "../types.js" */
/** @import {Setup} from "./setup.js" */
/**
 * @typedef {object} Shown
 * @property {"battle" | "practice" | "simulation"} result
 * @property {Keys} [matchup] Of a battle.
 * @property {string} [note]
 */

const KEY = "battle view";
const PLAYED = [
  ["attacker", "The attacker"],
  ["defender", "The defender"],
  ["attacker defender", "Both sides"],
];
const SIZES = [100, 1000, 10000, 100000].map((size) => [String(size), number(size)]);

/**
 * @param {Setup} setup
 * @returns {View}
 */
export function battleView(setup) {
  /** @type {Shown | null} */
  let shown = recall(KEY, null);
  /** @type {string | undefined} The seed of the simulation's battle that is being replayed. */
  let replayed;
  const { teams, terms } = setup;
  const battle = battleResult();
  const practice = practiceResult();
  const replay = (/** @type {string} */ seed) => (location.hash = address("battle", "replay", seed));
  const simulation = simulator("simulation run", (report, { request, running, before }) =>
    simulationView(report, { before: running ? null : before, asked: request.battles, replay }),
  );
  const simulated = () => simulation.request()?.matchup;

  const battles = remembered("battles", setOptions(h("select"), SIZES, "1000"));
  const played = remembered("played", setOptions(h("select"), PLAYED));
  const place = setup.place([labelled("Battles to simulate", battles), labelled("In practice, play", played)]);
  const refused = h("div", { role: "alert" });
  const links = h("div", { class: "row" });
  const stage = h("div");
  const result = h("div", { class: "stack" }, links, stage);
  const nothing = h(
    "p",
    { class: "empty" },
    "Pick two teams, then fight, practise or simulate. The result follows every change to the files.",
  );
  const starters = [
    button("Fight", () => startWithTeams("battle"), { class: "primary", disabled: true }),
    button("Practice", () => startWithTeams("practice"), { title: "Make a side’s decisions yourself", disabled: true }),
    button("Simulate", () => startWithTeams("simulation"), { disabled: true }),
  ];
  const side = panel("Teams", place.pickers, h("div", { class: "row starters" }, starters), refused, place.settings);
  const element = h("div", { class: "page wide-right" }, side, result);

  /** @param {() => Promise<unknown>} act */
  async function tryTo(act) {
    const isDone = await attempt(refused, act);
    if (!isDone) refused.scrollIntoView({ block: "nearest" });
    return isDone;
  }

  /** @param {Shown["result"]} wanted */
  function startWithTeams(wanted) {
    return tryTo(async () => {
      const matchup = await setup.matchup(wanted === "practice" ? "encounter" : undefined);
      await start({ result: wanted, matchup });
    });
  }

  /**
   * What is on screen is replaced only once the server has taken the new matchup.
   * @param {Shown & {matchup: Keys}} wanted
   */
  async function start(wanted) {
    if (wanted.result === "battle") await battle.fight(wanted.matchup);
    if (wanted.result === "practice") await practice.start({ played: played.value.split(" "), ...wanted.matchup });
    if (wanted.result === "simulation")
      await simulation.start({ matchup: wanted.matchup, battles: Number(battles.value) });
    else simulation.stop();
    await switchTo(wanted);
    if (result.offsetTop > side.offsetTop + side.offsetHeight) result.scrollIntoView();
    if (wanted.result === "practice") focusFight(practice.element);
  }

  /** @param {Shown} next */
  function switchTo(next) {
    shown = next;
    remember(KEY, shown);
    if (replayed) history.pushState(null, "", address("battle"));
    replayed = undefined;
    return showResult();
  }

  /** Shows the result as it is with the files as they are now. One that cannot be had again is greyed. */
  async function showResult() {
    const current = replayed ? "battle" : shown?.result;
    const content = current ? { battle, practice, simulation }[current].element : nothing;
    const backTo = (/** @type {Shown["result"]} */ other, /** @type {string} */ label) =>
      other !== current && button(label, () => tryTo(() => switchTo({ result: other })), { class: "chip" });
    fill(
      links,
      simulated() && backTo("simulation", "Back to the simulation"),
      practice.isUnderWay() && backTo("practice", "Back to the practice fight"),
      !replayed && shown?.note && h("span", { class: "quiet" }, shown.note),
    );
    if (stage.firstChild !== content) fill(stage, content);
    stage.classList.add("stale");
    if (current === "battle")
      await battle.fight(replayed ? { ...simulated(), seed: replayed } : (shown?.matchup ?? {}));
    if (current === "practice") await practice.refresh();
    if (current === "simulation") await simulation.refresh();
    stage.classList.remove("stale");
  }

  /**
   * @param {string} kind
   * @param {string} id
   */
  async function tryInBattle(kind, id) {
    /** @type {Staged} */
    const staged = await call("page.stage", { kind, id, ...teams.sidesWithoutTrial(), rules: terms().rules });
    const { attacker, defender } = staged;
    const matchup = { ...terms(), attacker, defender, mode: staged.mode, ...(staged.seed && { seed: staged.seed }) };
    const isAdopted = await teams.adoptTrial(staged, kind === "skill" ? "skills" : "abilities", id);
    const nameOf = async (/** @type {string} */ of, /** @type {string} */ wanted) =>
      (await list(of)).find(({ Id }) => Id === wanted)?.Name ?? wanted;
    const holder = attacker[staged.holder];
    const given = Object.entries(holder.stats ?? {}).map(([pool, size]) => `${number(size)} ${pool.toLowerCase()}`);
    const note = [
      `${await nameOf(kind, id)} is lent to ${await nameOf("character", holder.character)}`,
      given.length > 0 && `, with ${given.join(" and ")} to pay for it`,
      ".",
      !isAdopted && " It cannot act with your teams, so stand-ins fight.",
      staged.idle && " It did nothing in any fight that was tried: pick teams that meet its condition.",
    ];
    await start({
      result: staged.practice ? "practice" : "battle",
      matchup: staged.practice ? { ...matchup, played: ["attacker"] } : matchup,
      note: note.filter(Boolean).join(""),
    });
  }

  /** @param {string[]} route `replay` and a seed, or the kind and id of something to try. */
  async function show([kind, id]) {
    await place.show();
    for (const starter of starters) starter.disabled = false;
    replayed = kind === "replay" && /^\d+$/.test(id) && simulated() ? id : undefined;
    const isTrial = ["skill", "ability"].includes(kind) && id !== undefined;
    if (isTrial && !element.hidden) history.replaceState(null, "", address("battle"));
    const hasStarted = isTrial && (await tryTo(() => tryInBattle(kind, id)));
    if (!isTrial) await tryTo(showResult);
    else if (!hasStarted) await showResult();
  }

  return { element, show };
}
