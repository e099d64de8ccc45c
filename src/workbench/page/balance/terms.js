// What a result was measured with, and how far its work has come.

import { count, number } from "../format.js";

/** @import {Fighter, Keys} from "../types.js" */

/**
 * By ids, as the teams may have been changed since.
 * @param {Keys} matchup
 */
export function teamsInWords({ attacker, defender }) {
  const fighter = (/** @type {Fighter} */ { character, skills, abilities }) =>
    [character, ...skills, ...abilities].join("+");
  return [attacker, defender].map((team) => team.map(fighter).join(", ")).join(" against ");
}

/** @param {Keys} polled */
export function battlesFought({ progress }) {
  if (!progress?.total) return { share: 0, text: "Starting…" };
  const { done, total } = progress;
  return { share: done / total, text: `${number(done)} of about ${count(total, "battle")}` };
}
