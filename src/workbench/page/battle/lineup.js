// The two teams. Until the user changes them, they are a suggestion that follows the kind of fight.

import { list } from "../api.js";
import { h, setOptions } from "../dom.js";
import { recall, remember } from "../storage.js";
import { fighter, teamPicker } from "./teams.js";

/** @import {Definition, Fighter, Keys, Staged} from "../types.js" */
/**
 * @typedef {object} State
 * @property {Fighter[]} attacker
 * @property {Fighter[]} defender
 * @property {boolean} isSuggested
 * @property {{slot: number, key: "skills" | "abilities", id: string} | null} trial What "Try in battle" last lent.
 */

const KEY = "teams";
const SUGGESTED_SIZE = 2;

/** @param {() => Promise<Definition | undefined>} ruleset The one that is chosen. */
export function lineUp(ruleset) {
  /** @type {State} */
  const state = recall(KEY, { attacker: [], defender: [], isSuggested: true, trial: null });
  const onchange = () => {
    lineupPicker.value = "";
    state.isSuggested = false;
    state.trial = null;
    remember(KEY, state);
  };
  const pickers = [teamPicker("attacker", state.attacker, onchange), teamPicker("defender", state.defender, onchange)];
  const draw = () => Promise.all(pickers.map((picker) => picker.show()));
  /** @type {Keys[]} The fights that the ruleset says its game is made of. */
  let lineups = [];
  const lineupPicker = h("select", { "aria-label": "Take a lineup", hidden: true, onchange: takeLineup });
  const teamsOf = (/** @type {Keys} */ { Attacker, Defender }) => ({
    attacker: Attacker.map(fighter),
    defender: Defender.map(fighter),
  });
  const sides = () => structuredClone({ attacker: state.attacker, defender: state.defender });

  /** @param {{attacker: Fighter[], defender: Fighter[]}} teams */
  function replace({ attacker, defender }) {
    const withoutStats = (/** @type {Fighter} */ { character, skills, abilities }) => ({
      character,
      skills,
      abilities,
    });
    state.attacker.splice(0, Infinity, ...attacker.map(withoutStats));
    state.defender.splice(0, Infinity, ...defender.map(withoutStats));
    remember(KEY, state);
    return draw();
  }

  function takeLineup() {
    const lineup = lineups[lineupPicker.selectedIndex - 1];
    if (!lineup) return;
    state.isSuggested = false;
    state.trial = null;
    return replace(teamsOf(lineup));
  }

  async function showLineups() {
    const [chosen, characters] = await Promise.all([ruleset(), list("character")]);
    lineups = chosen?.Lineups ?? [];
    const nameOf = (/** @type {string} */ id) => characters.find(({ Id }) => Id === id)?.Name ?? id;
    const label = (/** @type {Keys} */ { Attacker, Defender }) =>
      [Attacker, Defender].map((team) => team.map(nameOf).join(", ")).join(" against ");
    lineupPicker.hidden = lineups.length === 0;
    setOptions(
      lineupPicker,
      [["", "Take one of the game’s lineups…"], ...lineups.map((lineup) => [label(lineup)])],
      "",
    );
  }

  /**
   * Suggests the ruleset's first lineup, or characters that can fight this way, unless the teams are the user's or have such already.
   * @param {string} mode
   */
  async function suggest(mode) {
    const stat = mode === "encounter" ? "Health" : "Power";
    const all = await list("character");
    const able = all.filter((character) => (character[stat] ?? character.Stats[stat]) !== undefined);
    const ids = (able.length ? able : all).map(({ Id }) => Id);
    const areAble = [state.attacker, state.defender].every((team) => ids.includes(team[0]?.character));
    if (!state.isSuggested || ids.length === 0 || areAble) return;
    const size = Math.max(1, Math.min(SUGGESTED_SIZE, Math.floor(ids.length / 2)));
    const team = (/** @type {number} */ first) =>
      Array.from({ length: size }, (_, slot) => fighter(ids[(first + slot) % ids.length]));
    state.trial = null;
    await replace(lineups.length > 0 ? teamsOf(lineups[0]) : { attacker: team(0), defender: team(size) });
  }

  function sidesWithoutTrial() {
    const teams = sides();
    const { trial } = state;
    if (trial)
      teams.attacker[trial.slot][trial.key] = teams.attacker[trial.slot][trial.key].filter((id) => id !== trial.id);
    return teams;
  }

  /**
   * Takes the teams of a trial, unless they would replace the user's, and says whether it did.
   * @param {Staged} staged
   * @param {"skills" | "abilities"} key
   * @param {string} id
   */
  async function adoptTrial(staged, key, id) {
    if (!staged.own_teams && !state.isSuggested) return false;
    const wasLent = staged.own_teams && sidesWithoutTrial().attacker[staged.holder][key].includes(id);
    state.trial = wasLent ? null : { slot: staged.holder, key, id };
    await replace(staged);
    return true;
  }

  async function show() {
    await showLineups();
    if (state.attacker.length === 0) await suggest("clash");
    await draw();
  }

  return {
    elements: [...pickers.map((picker) => picker.element), lineupPicker],
    sides,
    sidesWithoutTrial,
    suggest,
    adoptTrial,
    show,
  };
}
