// The teams and the terms of a fight. The Battle and Balance views share them, so each control exists once.

import { list, status } from "../api.js";
import { fill, h, labelled, setOptions } from "../dom.js";
import { asOptions } from "../format.js";
import { recall, remember, remembered } from "../storage.js";
import { lineUp } from "./lineup.js";
import { seedInput } from "./seed.js";

const MODES = [
  ["", "Automatic"],
  ["clash", "Clash"],
  ["encounter", "Encounter"],
];
const POLICIES = [
  ["", "Its own"],
  ["random", "Random"],
  ["lookahead", "Look ahead"],
];

/** @typedef {ReturnType<typeof fightSetup>} Setup */

export function fightSetup() {
  const mode = remembered("mode", setOptions(h("select"), MODES));
  const rules = h("select", {
    oninput() {
      remember("rules", rules.value);
      teams.show();
    },
  });
  const seed = seedInput("battle seed");
  const [attacker, defender] = ["attacker", "defender"].map((side) =>
    remembered(`${side} policy`, setOptions(h("select"), POLICIES)),
  );
  const teams = lineUp(async () => (await list("ruleset")).find(({ Id }) => Id === (rules.value || status.rules)));
  const controls = [
    labelled("Mode", mode),
    labelled("Rules", rules),
    labelled("Attacker’s policy", attacker),
    labelled("Defender’s policy", defender),
    labelled("Seed", seed.input),
  ];

  const terms = () => ({
    mode: mode.value || undefined,
    rules: rules.value || undefined,
    seed: seed.value(),
    attacker_policy: attacker.value || undefined,
    defender_policy: defender.value || undefined,
  });

  /** @param {string} [kindOfFight] The mode that suggested teams must suit. */
  async function matchup(kindOfFight = mode.value) {
    if (kindOfFight) await teams.suggest(kindOfFight);
    return { ...teams.sides(), ...terms() };
  }

  /**
   * A place for the controls in one view. `show` brings them there, up to date.
   * @param {HTMLElement[]} own That view's own controls, which go after them.
   */
  function place(own) {
    const pickers = h("div", { class: "stack" });
    const settings = h("div", { class: "halves" });
    async function show() {
      if (!settings.contains(mode)) {
        fill(pickers, teams.elements);
        fill(settings, controls, own);
      }
      setOptions(rules, [["", "Usual"], ...asOptions(await list("ruleset"))], recall("rules", ""));
      await teams.show();
    }
    return { pickers, settings, show };
  }

  return { teams, terms, matchup, place };
}
