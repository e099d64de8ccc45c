// An encounter that waits for the user: the map, the units, and the choices that the engine offers.

import { button, fill, form, h, labelled, quiet } from "../dom.js";
import { count, number } from "../format.js";
import { attempt } from "../problems.js";
import { unit as unitName } from "./log.js";
import { isSame, mapView } from "./map.js";
import { meter } from "./report.js";

/** @import {Decision, Fight, Keys, Offer, Point, Unit, UnitRef} from "../types.js" */

/**
 * @param {Fight} fight
 * @param {(method: string, params?: Keys) => Promise<void>} step Makes a call, and shows what comes of it.
 */
export function fightView(fight, step) {
  const [field, aiming, refused] = [h("div"), h("div", { class: "row end" }), h("div", { role: "alert" })];
  const element = h("section", { class: "panel fight", "aria-label": "Practice" });
  const { decision } = fight;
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

  /** @param {Point} point */
  function onpoint(point) {
    if (offer?.aimed) use([], point);
    else if (!offer && decision?.movement) decide({ type: "move", to: point });
  }

  /** @param {UnitRef} target */
  function onunit(target) {
    if (offer?.target_count === 1) return use([target]);
    const others = picked.filter((other) => !isSame(other, target));
    picked = others.length < picked.length ? others : [...picked, target];
    aiming.querySelectorAll("[aria-pressed]").forEach((option, index) => {
      option.ariaPressed = String(picked.some((other) => offer && isSame(other, offer.targets[index])));
    });
  }

  /** @param {Offer} [next] */
  function aim(next) {
    [offer, picked] = [next, []];
    if (offer && offer.target_count === 0 && !offer.aimed) return use([]);
    const targets = offer?.target_count ? offer.targets : [];
    fill(field, mapView(fight, { reach: (offer ? offer.range : decision?.movement) ?? 0, targets, onunit, onpoint }));
    const here = fight.units.find((unit) => decision && isSame(unit, decision))?.position;
    fill(
      aiming,
      offer && h("h4", {}, `${offer.name} on`),
      targets.map((target) => button(unitName(target), () => onunit(target), { "aria-pressed": false })),
      offer &&
        offer.target_count > 1 &&
        button(`Use on those picked, up to ${offer.target_count}`, () => use(picked), { class: "primary" }),
      here && (offer ? offer.aimed : Boolean(decision?.movement)) && pointForm(offer ? "Aim" : "Move", here, onpoint),
      offer && button("Cancel", () => aim(), { class: "plain" }),
    );
    if (offer) aiming.querySelector("button")?.focus();
  }

  /** @param {Decision} decision */
  function choices({ options, threat }) {
    const plain = (/** @type {string} */ label, /** @type {string} */ type) =>
      button(label, () => decide({ type }), { class: "chip" });
    const charges = options.filter((option) => option.chargeable);
    return [
      h(
        "div",
        { class: "offers" },
        options.map((option) => offerButton(option, () => aim(option))),
      ),
      aiming,
      h(
        "div",
        { class: "row" },
        charges.map(({ name, ability }) =>
          button(`Charge ${name}`, () => decide({ type: "charge", ability }), { class: "chip" }),
        ),
        !threat && plain("Sneak", "sneak"),
        plain(threat ? "Do not react" : "End turn", "pass"),
        plain("Decide for me", "auto"),
        button("Stop the fight", () => send("stop_fight"), { class: "chip" }),
      ),
    ];
  }

  fill(
    element,
    h("h2", {}, `Round ${fight.round}`),
    h("div", { class: "field-row" }, field, h("ul", { class: "roster" }, fight.units.map(unitRow))),
    decision && h("h3", { tabindex: -1, class: "question" }, question(decision)),
    decision ? choices(decision) : button("Go on", () => decide({ type: "auto" })),
    refused,
  );
  aim();
  return element;
}

/** @param {Decision} decision */
function question(decision) {
  const { threat, movement } = decision;
  if (threat)
    return [
      unitName(threat.attacker),
      ` uses ${threat.name} on `,
      unitName(threat.target),
      ". Does ",
      unitName(decision),
      " react?",
    ];
  return [
    unitName(decision),
    "’s turn",
    movement > 0 && h("small", { class: "quiet" }, ` Click the map to move up to ${number(movement, 1)} m.`),
  ];
}

/**
 * @param {Offer} offer
 * @param {() => unknown} choose
 */
function offerButton({ name, refusal, range, health_cost, mana_cost, energy_cost }, choose) {
  const costs = Object.entries({ health: health_cost, mana: mana_cost, energy: energy_cost }).filter(
    ([, cost]) => cost > 0,
  );
  const facts = [...costs.map(([pool, cost]) => `${number(cost)} ${pool}`), range !== null && `${number(range)} m`];
  const note = refusal ?? (facts.filter(Boolean).join(" · ") || "free");
  return button([h("strong", {}, name), h("small", {}, note)], choose, { disabled: refusal !== null });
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

/** @param {Unit} unit */
function unitRow(unit) {
  const pools = Object.entries({ mana: unit.mana, energy: unit.energy }).filter(([, [, most]]) => most > 0);
  const facts = [
    unit.position && `at ${number(unit.position.x, 1)}, ${number(unit.position.y, 1)}`,
    ...pools.map(([pool, [left, most]]) => `${pool} ${number(left, 0)}/${number(most, 0)}`),
    unit.barrier > 0 && `barrier ${number(unit.barrier, 0)}`,
    unit.sneaking && "sneaking",
  ];
  return h(
    "li",
    { class: `${unit.side}${unit.standing ? "" : " fallen"}` },
    h(
      "div",
      { class: "row" },
      h("span", { class: "slot" }, unit.slot),
      h("span", { class: "grow" }, unitName(unit)),
      unit.health.map((part) => number(part, 0)).join(" / "),
    ),
    meter(unit.health[0], unit.health[1]),
    quiet(facts.filter(Boolean).join(" · ")),
    unit.buffs.map(([name, stacks]) =>
      h("span", { class: "badge", title: count(stacks, "stack") }, name, stacks > 1 && ` ×${stacks}`),
    ),
  );
}

/**
 * Shows a fight in place of the last, and keeps the keyboard there if it was.
 * @param {HTMLElement} place
 * @param {HTMLElement | false} next
 */
export function replaceFight(place, next) {
  const hadFocus = place.contains(document.activeElement);
  fill(place, next);
  if (hadFocus) /** @type {HTMLElement | null} */ (place.querySelector(".question"))?.focus({ preventScroll: true });
}
