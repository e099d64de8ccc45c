// What an option would really do to a target: its chance to hit, and its damage after every defence.

import { number, percent } from "../format.js";
import { problemsOf } from "../problems.js";
import { look } from "./run.js";

/** @import {Decision, Keys, Offer, UnitRef} from "../types.js" */
/** @import {Run} from "./run.js" */

/** @type {(unit: UnitRef) => Keys} */
export const placeOf = ({ side, slot }) => ({ side, slot });

/**
 * Gives a function that tells of one use in words, or in none if there is nothing to tell.
 * @param {Run} run
 * @param {Decision} decision
 * @param {() => boolean} isWanted Previews are made one at a time, and those that are no longer wanted are not made.
 */
export function previewer(run, decision, isWanted) {
  /** @type {Map<string, Promise<string>>} */
  const known = new Map();
  let last = Promise.resolve("");

  /** @type {(offer: Offer, target: UnitRef) => Promise<string>} */
  async function ask(offer, target) {
    if (!isWanted()) return "";
    const user = placeOf(decision);
    /** @type {[string, Keys][]} */
    const calls = [["preview", { user, ability: offer.ability, target: placeOf(target) }]];
    // A script may offer an ability at a rank that is not its user's.
    if (decision.prompt !== null) calls.unshift(["set_rank", { who: user, id: offer.ability, rank: offer.rank }]);
    try {
      return inWords((await look(run, calls)).at(-1), offer);
    } catch (error) {
      // The option's own estimate stays.
      problemsOf(error);
      return "";
    }
  }

  /** @type {(offer: Offer, target: UnitRef) => Promise<string>} */
  return (offer, target) => {
    const key = JSON.stringify([offer.ability, offer.rank, placeOf(target)]);
    const kept = known.get(key);
    if (kept) return kept;
    last = last.then(() => ask(offer, target));
    known.set(key, last);
    return last;
  };
}

/** @type {(offer: Offer) => boolean} */
export const hasPreview = ({ ability, refusal, damage, healing }) =>
  Boolean(ability) && refusal === null && (damage > 0 || healing > 0);

/**
 * @param {Keys} preview
 * @param {Offer} offer
 */
function inWords({ hit, kill, damage_on_hit, healing, exact }, offer) {
  const lead = exact ? "" : "~";
  const span = (/** @type {Keys} */ { least, most }) =>
    least === most ? number(most, 1) : `${number(least, 1)}–${number(most, 1)}`;
  // What is not sure never shows as 100%.
  const chance = (/** @type {number} */ share) => lead + percent(Math.min(share, 0.99), 0);
  const isSure = (/** @type {number} */ share) => share > 1 - 1e-9;
  const deals = damage_on_hit?.most > 0;
  const facts = [
    hit > 0 && !isSure(hit) && `${chance(hit)} to hit`,
    deals && `${span(damage_on_hit)} damage`,
    !deals && offer.damage > 0 && "no damage",
    healing.most > 0 && `${span(healing)} healing`,
    kill > 0 && (isSure(kill) ? "lethal" : `${chance(kill)} lethal`),
  ];
  return facts.filter(Boolean).join(" · ");
}
