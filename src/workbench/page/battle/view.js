// The Battle view: two teams, and a battle, a practice fight or a simulation between them.

import { call, latestOnly, list, Session, status } from "../api.js";
import { button, fill, h, labelled, panel, setOptions } from "../dom.js";
import { address, asOptions, number } from "../format.js";
import { attempt } from "../problems.js";
import { fightView, replaceFight } from "./fight.js";
import { logView } from "./log.js";
import { reportView } from "./report.js";
import { seedInput } from "./seed.js";
import { simulationView } from "./simulation.js";
import { fighter, teamPicker } from "./teams.js";

/** @import {Keys, View} from "../types.js" */

/** @returns {View} */
export function battleView() {
  const teams = [teamPicker("attacker"), teamPicker("defender")];
  const [seed, session, latest] = [seedInput(), new Session(), latestOnly()];
  const mode = setOptions(h("select"), [
    ["", "Automatic"],
    ["clash", "Clash"],
    ["encounter", "Encounter"],
  ]);
  const rules = h("select");
  const battles = setOptions(
    h("select"),
    [100, 1000, 10000, 100000].map((size) => [String(size), number(size)]),
    "1000",
  );
  const [refused, result] = [h("div", { role: "alert" }), h("div", { class: "stack" })];
  /** @type {(() => Promise<void>) | undefined} Shows the result again, with the files as they are now. */
  let again;
  let revision = status.revision;
  let suggested = "";
  const lineUp = () => teams.map(({ fighters }) => structuredClone(fighters));

  const start = (/** @type {(matchup: Keys) => () => Promise<void>} */ prepare) => () =>
    attempt(refused, async () => {
      if (JSON.stringify(lineUp()) === suggested && (prepare === practice || mode.value)) {
        await suggestTeams(prepare === practice || mode.value === "encounter" ? "Health" : "Power");
        await Promise.all(teams.map((team) => team.draw()));
      }
      const [attacker, defender] = lineUp();
      again = prepare({
        attacker,
        defender,
        mode: mode.value || undefined,
        rules: rules.value || undefined,
        seed: seed.value(),
      });
      await refresh();
      if (result.offsetTop > setup.offsetTop + setup.offsetHeight) result.scrollIntoView();
    });
  const setup = panel(
    "Teams",
    teams.map((team) => team.element),
    h(
      "div",
      { class: "halves" },
      labelled("Mode", mode),
      labelled("Rules", rules),
      labelled("Seed", seed.input),
      labelled("Battles to simulate", battles),
    ),
    h(
      "div",
      { class: "row starters" },
      button("Fight", start(battle), { class: "primary" }),
      button("Practice", start(practice), { title: "Play the attacker’s turns yourself" }),
      button("Simulate", start(simulation)),
    ),
    refused,
  );
  fill(
    result,
    h(
      "p",
      { class: "empty" },
      "Pick two teams, then fight, practise or simulate. The result follows every change to the files.",
    ),
  );
  const element = h("div", { class: "page wide-right" }, setup, result);

  async function refresh() {
    result.ariaBusy = "true";
    await again?.().finally(() => (result.ariaBusy = null));
    result.ariaBusy = null;
  }

  /** @param {Keys} matchup */
  function battle(matchup) {
    return async () => {
      const { value } = await latest(call("battle", { ...matchup, explain: true }));
      fill(
        result,
        reportView(value),
        panel(value.mode === "clash" ? "Phases" : "Rounds", logView(value.events).element),
      );
    };
  }

  /** @param {Keys} matchup */
  function simulation(matchup) {
    const size = Number(battles.value);
    /** @type {Keys | undefined} */
    let before;
    const replay = (/** @type {string} */ exact) => {
      again = battle({ ...matchup, seed: BigInt(exact) });
      return attempt(refused, refresh);
    };
    return async () => {
      const { value } = await latest(call("simulate", { ...matchup, battles: size }));
      fill(result, simulationView(value, before, replay));
      before = value;
    };
  }

  /** @param {Keys} matchup */
  function practice(matchup) {
    const [stage, log] = [h("div"), logView()];
    const scroller = h("div", { class: "scroll short", tabindex: 0 }, log.element);
    let state = "new";

    /** @type {(method: string, params?: Keys) => Promise<void>} */
    async function step(method, params) {
      const { value, events } = await session.call(method, params);
      const { fight, report } = method === "fight" ? { fight: value, report: null } : value;
      state = fight ? "under way" : "over";
      replaceFight(stage, fight ? fightView(fight, step) : report && reportView(report));
      log.add(events);
      if (!stage.isConnected) fill(result, stage, panel("Log", scroller));
      scroller.scrollTop = scroller.scrollHeight;
    }

    return async () => {
      if (state === "under way") await step("fight");
      if (state !== "new") return;
      await latest(session.restart(matchup.seed));
      await step("start_fight", { ...matchup, mode: "encounter", played: ["attacker"] });
    };
  }

  /**
   * Starts both teams with characters that can fight this way, unless they have such already.
   * @param {string} stat `Power` for a clash, `Health` for an encounter.
   */
  async function suggestTeams(stat) {
    const all = await list("character");
    const able = all
      .filter((character) => (character[stat] ?? character.Stats[stat]) !== undefined)
      .map(({ Id }) => Id);
    const ids = able.length ? able : all.map(({ Id }) => Id);
    if (!ids.length || teams.every(({ fighters }) => ids.includes(fighters[0]?.character))) return;
    const size = Math.max(1, Math.min(2, ids.length >> 1));
    teams.forEach(({ fighters }, side) => {
      fighters.splice(
        0,
        Infinity,
        ...Array.from({ length: size }, (_, slot) => fighter(ids[(side * size + slot) % ids.length])),
      );
    });
    suggested = JSON.stringify(lineUp());
  }

  /** @param {string[]} route A skill or an ability to lend the first attacker. */
  async function show([kind, id]) {
    setOptions(rules, [["", "Usual"], ...asOptions(await list("ruleset"))]);
    const lent = id === undefined ? undefined : (await list(kind)).find(({ Id }) => Id === id);
    const needsTurns = kind === "ability" || lent?.GrantsAction !== undefined;
    if (lent || teams.every(({ fighters }) => fighters.length === 0))
      await suggestTeams(needsTurns ? "Health" : "Power");
    const [first] = teams[0].fighters;
    if (lent && first) {
      Object.assign(first, fighter(first.character), { [kind === "ability" ? "abilities" : "skills"]: [id] });
      history.replaceState(null, "", address("battle"));
      start(needsTurns ? practice : battle)();
    } else if (revision !== status.revision) {
      attempt(refused, refresh);
    }
    revision = status.revision;
    await Promise.all(teams.map((team) => team.draw()));
  }

  return { element, show };
}
