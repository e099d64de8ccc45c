// The Battle view: two teams, and a battle, a practice fight or a simulation between them.

import { call, list } from "../api.js";
import { button, fill, h, labelled, panel, setOptions } from "../dom.js";
import { address, asOptions, number } from "../format.js";
import { attempt } from "../problems.js";
import { recall, remember, remembered } from "../storage.js";
import { lineUp } from "./lineup.js";
import { practiceResult } from "./practice.js";
import { seedInput } from "./seed.js";
import { simulationResult } from "./simulator.js";
import { battleResult } from "./single.js";

/** @import {Keys, Staged, View} from "../types.js" */
/**
 * @typedef {object} Shown
 * @property {"battle" | "practice" | "simulation"} result
 * @property {Keys} [matchup] Of a battle.
 * @property {string} [note]
 */

const KEY = "battle view";
const MODES = [
  ["", "Automatic"],
  ["clash", "Clash"],
  ["encounter", "Encounter"],
];
const SIZES = [100, 1000, 10000, 100000].map((size) => [String(size), number(size)]);

/** @returns {View} */
export function battleView() {
  /** @type {Shown | null} */
  let shown = recall(KEY, null);
  /** @type {string | undefined} The seed of the simulation's battle that is being replayed. */
  let replayed;
  const teams = lineUp();
  const battle = battleResult();
  const practice = practiceResult();
  const simulation = simulationResult((seed) => (location.hash = address("battle", "replay", seed)));

  const mode = remembered("mode", setOptions(h("select"), MODES));
  const rules = h("select", { oninput: () => remember("rules", rules.value) });
  const seed = seedInput("battle seed");
  const battles = remembered("battles", setOptions(h("select"), SIZES, "1000"));
  const refused = h("div", { role: "alert" });
  const links = h("div", { class: "row" });
  const stage = h("div");
  const result = h("div", { class: "stack" }, links, stage);
  const nothing = h(
    "p",
    { class: "empty" },
    "Pick two teams, then fight, practise or simulate. The result follows every change to the files.",
  );
  const settings = [
    labelled("Mode", mode),
    labelled("Rules", rules),
    labelled("Seed", seed.input),
    labelled("Battles to simulate", battles),
  ];
  const starters = [
    button("Fight", () => startWithTeams("battle"), { class: "primary" }),
    button("Practice", () => startWithTeams("practice"), { title: "Play the attacker’s turns yourself" }),
    button("Simulate", () => startWithTeams("simulation")),
  ];
  const setup = panel(
    "Teams",
    teams.elements,
    h("div", { class: "halves" }, settings),
    h("div", { class: "row starters" }, starters),
    refused,
  );
  const element = h("div", { class: "page wide-right" }, setup, result);

  const terms = () => ({ mode: mode.value || undefined, rules: rules.value || undefined, seed: seed.value() });

  /** @param {() => Promise<unknown>} act */
  async function tryTo(act) {
    const isDone = await attempt(refused, act);
    if (!isDone) refused.scrollIntoView({ block: "nearest" });
    return isDone;
  }

  /** @param {Shown["result"]} wanted */
  function startWithTeams(wanted) {
    return tryTo(async () => {
      const kindOfFight = wanted === "practice" ? "encounter" : mode.value;
      if (kindOfFight) await teams.suggest(kindOfFight);
      await start({ result: wanted, matchup: { ...teams.sides(), ...terms() } });
    });
  }

  /**
   * What is on screen is replaced only once the server has taken the new matchup.
   * @param {Shown & {matchup: Keys}} wanted
   */
  async function start(wanted) {
    if (wanted.result === "battle") await battle.fight(wanted.matchup);
    if (wanted.result === "practice") await practice.start(wanted.matchup);
    if (wanted.result === "simulation") await simulation.start(wanted.matchup, Number(battles.value));
    else simulation.stop();
    await switchTo(wanted);
    if (result.offsetTop > setup.offsetTop + setup.offsetHeight) result.scrollIntoView();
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
      simulation.matchup() && backTo("simulation", "Back to the simulation"),
      practice.isUnderWay() && backTo("practice", "Back to the practice fight"),
      !replayed && shown?.note && h("span", { class: "quiet" }, shown.note),
    );
    if (stage.firstChild !== content) fill(stage, content);
    stage.classList.add("stale");
    if (current === "battle")
      await battle.fight(replayed ? { ...simulation.matchup(), seed: replayed } : (shown?.matchup ?? {}));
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
    await start({ result: staged.practice ? "practice" : "battle", matchup, note: note.filter(Boolean).join("") });
  }

  /** @param {string[]} route `replay` and a seed, or the kind and id of something to try. */
  async function show([kind, id]) {
    setOptions(rules, [["", "Usual"], ...asOptions(await list("ruleset"))], recall("rules", ""));
    await teams.show();
    replayed = kind === "replay" && /^\d+$/.test(id) && simulation.matchup() ? id : undefined;
    const isTrial = ["skill", "ability"].includes(kind) && id !== undefined;
    if (isTrial && !element.hidden) history.replaceState(null, "", address("battle"));
    const hasStarted = isTrial && (await tryTo(() => tryInBattle(kind, id)));
    if (!isTrial) await tryTo(showResult);
    else if (!hasStarted) await showResult();
  }

  return { element, show };
}
