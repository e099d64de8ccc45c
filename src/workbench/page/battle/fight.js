// An encounter that waits for the user: the map, the units, and the choices that the engine offers.

import { button, fill, form, h, labelled, quiet } from "../dom.js";
import { number } from "../format.js";
import { attempt } from "../problems.js";
import { unit as unitName } from "./log.js";
import { isSame, mapView } from "./map.js";
import { rosterView } from "./roster.js";

/** @import {Decision, Fight, Keys, Offer, Point, UnitRef} from "../types.js" */

/**
 * @param {Fight} fight
 * @param {(method: string, params?: Keys) => Promise<void>} step Makes a call, and shows what comes of it.
 * @param {{seed?: string, beside?: HTMLElement}} [extras] `beside` goes under the units.
 */
export function fightView(fight, step, { seed, beside } = {}) {
  const field = h("div");
  const aiming = h("div", { class: "row end" });
  const refused = h("div", { role: "alert" });
  const hint = h("small", { class: "quiet" });
  const element = h("section", { class: "panel fight", "aria-label": "Practice", onkeydown });
  const { decision } = fight;
  const options = decision?.options ?? [];
  const offers = options.map((option) => offerButton(option, Boolean(decision?.threat), () => aim(option)));
  /** @type {Offer | undefined} The ability being aimed. Without one, a point is somewhere to move to. */
  let offer;
  /** @type {UnitRef[]} */
  let picked = [];

  const send = (/** @type {string} */ method, params = {}) =>
    attempt(refused, async () => {
      if (element.ariaBusy) return;
      element.ariaBusy = "true";
      await step(method, params).finally(() => (element.ariaBusy = null));
    });
  const decide = (/** @type {Keys} */ choice) => send("decide", { choice });
  const use = (/** @type {UnitRef[]} */ targets, /** @type {Point | undefined} */ aim = undefined) =>
    decide({ type: "use", ability: offer?.ability, targets: targets.map(({ side, slot }) => ({ side, slot })), aim });

  /** @param {UnitRef} target */
  function onunit(target) {
    if (!offer) return;
    if (offer.target_count === 1) return use([target]);
    const others = picked.filter((other) => !isSame(other, target));
    picked = others.length < picked.length ? others : [...picked, target].slice(-offer.target_count);
    draw();
    aiming.querySelectorAll("button")[offer.targets.findIndex((other) => isSame(other, target))].focus();
  }

  /** @param {Offer} next */
  function aim(next) {
    if (next === offer) return cancel();
    if (next.target_count === 0 && !next.aimed) return decide({ type: "use", ability: next.ability });
    offer = next;
    picked = [];
    fill(refused);
    draw();
    aiming.querySelector("button")?.focus();
  }

  function cancel() {
    if (offer) offers[options.indexOf(offer)].focus();
    offer = undefined;
    picked = [];
    fill(refused);
    draw();
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key === "Escape") cancel();
    const isOnQuestion = event.target === element.querySelector(".question");
    if (event.key === "Enter" && isOnQuestion) decide({ type: "auto" });
  }

  function draw() {
    const targets = offer?.target_count ? offer.targets : [];
    const here = fight.units.find((unit) => decision && isSame(unit, decision))?.position;
    const reach = (offer ? offer.range : decision?.movement) ?? 0;
    const act = (/** @type {Point} */ point) => (offer ? use([], point) : decide({ type: "move", to: point }));
    const onpoint = here && (offer ? offer.aimed : reach > 0) ? act : undefined;
    const choice = (/** @type {UnitRef} */ target) =>
      button(unitName(target), () => onunit(target), { "aria-pressed": picked.some((other) => isSame(other, target)) });
    fill(field, mapView(fight, { reach, offer, targets, picked, onunit, onpoint }));
    fill(hint, offer ? aimingHint(offer) : onpoint && `Click the map to move up to ${number(reach, 1)} m.`);
    for (const [index, option] of offers.entries()) option.ariaPressed = String(options[index] === offer);
    fill(
      aiming,
      targets.map(choice),
      offer &&
        offer.target_count > 1 &&
        button("Use on those picked", () => use(picked), { class: "primary", disabled: picked.length === 0 }),
      here && onpoint && pointForm(offer ? "Aim" : "Move", here, onpoint),
      offer && button("Cancel", cancel, { class: "plain", title: "Esc" }),
    );
  }

  /** @param {Decision} decision */
  function choices(decision) {
    const chip = (/** @type {string} */ label, /** @type {Keys} */ choice) =>
      button(label, () => decide(choice), { class: "chip" });
    const charges = options.filter((option) => option.chargeable);
    return [
      h("h3", { tabindex: -1, class: "question" }, question(decision), " ", hint),
      h("div", { class: "offers" }, offers),
      aiming,
      refused,
      h(
        "div",
        { class: "row" },
        chip("Decide for me", { type: "auto" }),
        chip(decision.threat ? "Do not react" : "End turn", { type: "pass" }),
        !decision.threat && chip("Sneak", { type: "sneak" }),
        charges.map(({ name, ability }) => chip(`Charge ${name}`, { type: "charge", ability })),
      ),
    ];
  }

  const stop = button("Stop the fight", () => send("stop_fight"), { class: "chip" });
  const controls = decision ? choices(decision) : [button("Go on", () => decide({ type: "auto" })), refused];
  fill(
    element,
    h("div", { class: "row" }, h("h2", { class: "grow" }, `Round ${fight.round}`), seed && quiet(`seed ${seed}`), stop),
    h(
      "div",
      { class: "field-row" },
      h("div", { class: "stack" }, field, controls),
      h("div", { class: "beside" }, rosterView(fight.units), beside),
    ),
  );
  draw();
  return element;
}

/** @param {Decision} decision */
function question(decision) {
  const { threat } = decision;
  if (threat)
    return [
      unitName(threat.attacker),
      ` uses ${threat.name} on `,
      unitName(threat.target),
      ". Does ",
      unitName(decision),
      " react?",
    ];
  return [unitName(decision), "’s turn"];
}

/** @param {Offer} offer */
function aimingHint({ name, target_count, aimed }) {
  const units = target_count > 1 ? `up to ${target_count} targets` : target_count === 1 && "a target";
  return `Pick ${[units, aimed && "a point on the map"].filter(Boolean).join(" or ")} for ${name}.`;
}

/**
 * @param {Offer} offer
 * @param {boolean} isReaction
 * @param {() => unknown} choose
 */
function offerButton(offer, isReaction, choose) {
  const { name, refusal, range, healing, health_cost, mana_cost, energy_cost } = offer;
  const damage = offer.charged ? (offer.charged_damage ?? offer.damage) : offer.damage;
  const amounts = (/** @type {Record<string, number>} */ all, lead = "") =>
    Object.entries(all).map(([what, amount]) => amount > 0 && `${lead}${number(amount, 1)}\u00a0${what}`);
  const facts = [
    offer.charged && "charged",
    ...amounts({ damage, healing }, "~"),
    ...amounts({ health: health_cost, mana: mana_cost, energy: energy_cost, m: range ?? 0 }),
    offer.hits_allies && "hits allies too",
    !offer.ends_turn && !isReaction && "free",
  ];
  const note = refusal ?? facts.filter(Boolean).join(" · ");
  return button([h("strong", {}, name), h("small", {}, note)], choose, {
    disabled: refusal !== null,
    title: offer.description,
  });
}

/**
 * What a click on the map does, for the keyboard.
 * @param {string} label
 * @param {Point} start
 * @param {(point: Point) => void} onpoint
 */
function pointForm(label, start, onpoint) {
  const [x, y] = [start.x, start.y].map((value) =>
    h("input", { type: "number", step: "any", required: true, value: Number(value.toFixed(1)) }),
  );
  const submit = () => onpoint({ x: x.valueAsNumber, y: y.valueAsNumber });
  return form({ class: "row point" }, submit, labelled("x", x), labelled("y", y), h("button", {}, label));
}

/**
 * Shows a fight in place of the last, and keeps the keyboard there if it was.
 * @param {HTMLElement} place
 * @param {() => HTMLElement} draw
 */
export function replaceFight(place, draw) {
  const hadFocus = place.contains(document.activeElement);
  fill(place, draw());
  if (hadFocus) focusFight(place);
}

/** @param {HTMLElement} place */
export function focusFight(place) {
  /** @type {HTMLElement | null} */ (place.querySelector(".question"))?.focus({ preventScroll: true });
}
