// An encounter that waits for the user: the field, the units, and the choices that the engine or a script offers.

import { button, fill, form, h, labelled, quiet } from "../dom.js";
import { number } from "../format.js";
import { attempt } from "../problems.js";
import { unit as unitName } from "./log.js";
import { isSame, mapView } from "./map.js";
import { digitHint, offerButton } from "./offers.js";
import { hasPreview, placeOf, previewer } from "./previews.js";
import { boardView, fieldState, rosterView } from "./roster.js";

/** @import {Decision, Fight, Keys, Offer, Point, UnitRef} from "../types.js" */
/** @import {Run} from "./run.js" */

/**
 * @param {Fight} fight
 * @param {Run} run The game that it is in.
 * @param {(method: string, params?: Keys) => Promise<void>} step Makes a call, and shows what comes of it.
 * @param {{tools?: HTMLElement, log: HTMLElement}} parts `tools` goes into the heading.
 */
export function fightView(fight, run, step, { tools, log }) {
  const field = h("div");
  const aiming = h("div", { class: "row end aiming" });
  const refused = h("div", { role: "alert" });
  const hint = h("small", { class: "quiet" });
  const element = h("section", { class: "panel fight", "aria-label": "Practice", onkeydown });
  const { decision } = fight;
  const hasMap = fight.units.some((unit) => unit.position);
  const options = decision?.options ?? [];
  const isDescribed = !hasMap || decision?.prompt !== null;
  const offers = decision
    ? options.map((option) => offerButton(option, { fight, decision, isDescribed }, () => aim(option)))
    : [];
  const preview = decision && previewer(run, decision, () => element.parentElement !== null);
  /** @type {Offer | undefined} The option being aimed. Without one, a point is somewhere to move to. */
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
  /** @type {(option: Offer, targets: UnitRef[], aim?: Point) => Promise<unknown>} */
  const take = (option, targets, aim) =>
    decide({ type: "option", number: option.number, targets: targets.map(placeOf), aim });

  /** @param {UnitRef} target */
  function onunit(target) {
    if (!offer) return;
    if (offer.target_count === 1) return take(offer, [target]);
    const others = picked.filter((other) => !isSame(other, target));
    picked = others.length < picked.length ? others : [...picked, target].slice(-offer.target_count);
    draw();
    aiming.querySelectorAll("button")[offer.targets.findIndex((other) => isSame(other, target))].focus();
  }

  /** @param {Offer} next */
  function aim(next) {
    if (next === offer) return cancel();
    if (next.target_count === 0 && !next.aimed) return take(next, []);
    // On a map, a turn's ability shows its reach first.
    if (isDescribed && next.targets.length === 1 && !(hasMap && next.aimed)) return take(next, next.targets);
    offer = next;
    picked = [];
    fill(refused);
    draw();
    aiming.querySelector("button")?.focus();
  }

  function cancel() {
    if (offer) offers[options.indexOf(offer)].element.focus();
    offer = undefined;
    picked = [];
    fill(refused);
    draw();
  }

  /** @param {KeyboardEvent} event */
  function onkeydown({ key, target, ctrlKey, altKey, metaKey, repeat }) {
    if (key === "Escape") cancel();
    if (key === "Enter" && target === element.querySelector(".question")) decide({ type: "auto" });
    if (ctrlKey || altKey || metaKey || repeat || target instanceof HTMLInputElement || !/^[1-9]$/.test(key)) return;
    const keyed = (offer ? aiming : element).querySelector(`[data-digit="${key}"]`);
    if (keyed instanceof HTMLElement) keyed.click();
  }

  /**
   * @param {Offer} option
   * @param {UnitRef} target
   */
  function targetButton(option, target) {
    const effect = h("small");
    if (hasPreview(option)) preview?.(option, target).then((text) => fill(effect, text));
    const isPicked = picked.some((other) => isSame(other, target));
    const isOneSide = option.targets.every(({ side }) => side === target.side);
    const digit = (isOneSide && target.slot) || option.targets.indexOf(target) + 1;
    const content = [unitName(target), digitHint(digit), effect];
    return button(content, () => onunit(target), { "aria-pressed": isPicked, "data-digit": digit });
  }

  function draw() {
    const option = offer;
    const targets = option?.target_count ? option.targets : [];
    const here = fight.units.find((unit) => decision && isSame(unit, decision))?.position;
    const reach = (option ? option.range : decision?.movement) ?? 0;
    const canMove = fight.grid ? Boolean(decision?.squares.length) : reach > 0;
    const act = (/** @type {Point} */ point) =>
      option ? take(option, [], point) : decide({ type: "move", to: point });
    const onpoint = here && (option ? option.aimed : canMove) ? act : undefined;
    fill(field, (hasMap ? mapView : boardView)(fight, { reach, offer, targets, picked, onunit, onpoint }));
    const moving = fight.grid ? "Click a lit square to move." : `Click the map to move up to ${number(reach, 1)} m.`;
    fill(hint, option ? [aimingHint(option, hasMap), !isDescribed && ` ${option.description}`] : onpoint && moving);
    for (const [index, { element }] of offers.entries()) element.ariaPressed = String(options[index] === option);
    fill(
      aiming,
      option && targets.map((target) => targetButton(option, target)),
      option &&
        option.target_count > 1 &&
        button("Use on those picked", () => take(option, picked), { class: "primary", disabled: picked.length === 0 }),
      here && onpoint && pointForm(option ? "Aim" : "Move", here, onpoint),
      option && button("Cancel", cancel, { class: "plain", title: "Esc" }),
    );
  }

  /** An option that has one target says what it would do to that one. */
  function showPreviews() {
    for (const [index, option] of options.entries()) {
      if (!hasPreview(option) || option.targets.length !== 1 || decision?.threat) continue;
      preview?.(option, option.targets[0]).then((text) => text && offers[index].setEffect(text));
    }
  }

  /** @param {Decision} decision */
  function choices(decision) {
    const chip = (/** @type {string} */ label, /** @type {Keys} */ choice) =>
      button(label, () => decide(choice), { class: "chip" });
    const charges = options.filter((option) => option.chargeable);
    const isTurn = !decision.threat && decision.prompt === null;
    const passing = decision.threat ? "Do not react" : "Pass";
    return [
      h("h3", { tabindex: -1, class: "question" }, question(decision), " ", hint),
      h(
        "div",
        { class: "offers" },
        offers.map(({ element }) => element),
      ),
      aiming,
      refused,
      h(
        "div",
        { class: "row" },
        chip("Decide for me", { type: "auto" }),
        decision.pass && chip(isTurn ? "End turn" : passing, { type: "pass" }),
        decision.sneak && chip("Sneak", { type: "sneak" }),
        charges.map(({ name, ability }) => chip(`Charge ${name}`, { type: "charge", ability })),
      ),
    ];
  }

  const stop = button("Stop the fight", () => send("stop_fight"), { class: "chip" });
  const controls = decision ? choices(decision) : [button("Go on", () => decide({ type: "auto" })), refused];
  const title = h("h2", { class: "grow" }, fight.round > 0 ? `Round ${fight.round}` : "Before the first round");
  fill(
    element,
    h("div", { class: "row heading" }, title, tools && [quiet(`seed ${run.seed}`), tools], stop),
    h(
      "div",
      { class: "field-row" },
      h("div", { class: "stack" }, field, fieldState(fight), controls),
      h("div", { class: "beside" }, hasMap && rosterView(fight.units), log),
    ),
  );
  draw();
  showPreviews();
  return element;
}

/** @param {Decision} decision */
function question(decision) {
  const { threat, prompt } = decision;
  if (prompt !== null) return [unitName(decision), `: ${prompt}`];
  if (!threat) return [unitName(decision), "’s turn"];
  const attack = [unitName(threat.attacker), ` uses ${threat.name} on `, unitName(threat.target)];
  return [...attack, ". Does ", unitName(decision), " react?"];
}

/**
 * @param {Offer} offer
 * @param {boolean} hasMap
 */
function aimingHint({ name, target_count, aimed }, hasMap) {
  const units = target_count > 1 ? `up to ${target_count} targets` : target_count === 1 && "a target";
  return `Pick ${[units, aimed && hasMap && "a point on the map"].filter(Boolean).join(" or ")} for ${name}.`;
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
