// The options of a decision, as buttons.

import { button, fill, h } from "../dom.js";
import { number } from "../format.js";
import { isSame } from "./map.js";

/** @import {Decision, Fight, Offer} from "../types.js" */

/** The options that a digit takes. */
const MOST_KEYED = 9;

/** @type {(facts: unknown[]) => string} */
const joined = (facts) => facts.filter(Boolean).join(" · ");
/** @type {(amount: number, what: string) => string} */
const measure = (amount, what) => `${number(amount, 1)}\u00a0${what}`;

/** @type {(digit: number) => HTMLElement | false} */
export const digitHint = (digit) => digit <= MOST_KEYED && h("kbd", { "aria-hidden": true }, digit);

/**
 * `setEffect` replaces the estimate of what it does with something better.
 * @param {Offer} offer
 * @param {{fight: Fight, decision: Decision, isDescribed: boolean}} context
 * @param {() => unknown} choose
 */
export function offerButton(offer, { fight, decision, isDescribed }, choose) {
  const { name, refusal, range, healing, uses, description } = offer;
  const damage = offer.charged ? (offer.charged_damage ?? offer.damage) : offer.damage;
  const isTurn = !decision.threat && decision.prompt === null;
  const standsFor = !offer.ability && fight.units.find((unit) => offer.targets.some((other) => isSame(other, unit)));
  const hasPlace = fight.units.some((unit) => isSame(unit, decision) && unit.position);
  const note = h("small");

  /** @param {string} effect */
  function setEffect(effect) {
    const facts = [
      offer.charged && "charged",
      effect,
      standsFor && `${number(standsFor.health.current, 0)} / ${measure(standsFor.health.max, "health")}`,
      hasPlace && range && measure(range, "m"),
      uses && `${uses.current}/${uses.max}\u00a0uses`,
      offer.hits_allies && "hits allies too",
      isTurn && !offer.ends_turn && decision.options.some(({ ends_turn }) => ends_turn) && "free",
    ];
    fill(note, refusal ?? joined(facts));
  }

  setEffect(joined([damage > 0 && `~${measure(damage, "damage")}`, healing > 0 && `~${measure(healing, "healing")}`]));
  const costs = offer.costs.filter(({ amount }) => amount > 0).map((cost) => measure(cost.amount, cost.name));
  const content = [
    h("span", { class: "title" }, h("strong", {}, name), digitHint(offer.number)),
    costs.length > 0 && h("small", { class: "cost" }, joined(costs)),
    isDescribed && description && h("span", { class: "description" }, description),
    note,
  ];
  const element = button(content, choose, {
    disabled: refusal !== null,
    title: isDescribed ? null : description,
    "data-digit": offer.number,
  });
  return { element, setEffect };
}
