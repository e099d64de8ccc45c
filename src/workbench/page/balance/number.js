// One number of one definition: the win rate over a range of its values, or the value that gives a win rate.

import { adopt, call, read } from "../api.js";
import { button, fill, form, h, labelled, quiet, setOptions } from "../dom.js";
import { draftOf } from "../editor/drafts.js";
import { address } from "../format.js";
import { LAB, longJob } from "../job.js";
import { attempt } from "../problems.js";
import { recall, remember, remembered } from "../storage.js";
import { roundStep, tidy } from "./curve.js";
import { findings } from "./findings.js";

/** @import {Knob} from "../types.js" */
/** @import {Bench, Tool} from "./view.js" */
/** @typedef {{key: string, from: string, to: string, files: string[]}} Applied */

/** The values that are suggested on each side of the present one. */
const STEPS_AROUND = 4;
const MEASURES = [
  ["teams", "The teams’ win rate"],
  ["gain", "Its gain in random teams"],
];

/**
 * The start, the end and the step of a sweep around a number.
 * @param {Knob} knob
 */
function suggestedRange({ value, is_whole, formula }) {
  if (formula !== null) return [value - STEPS_AROUND, value + STEPS_AROUND, 1];
  const rough = roundStep((Math.abs(value) || 1) / (2 * STEPS_AROUND));
  const step = is_whole ? Math.max(1, rough) : rough;
  const below = value < 0 ? STEPS_AROUND : Math.min(STEPS_AROUND, Math.floor(value / step));
  const end = value + (2 * STEPS_AROUND - below) * step;
  const isShare = !is_whole && value >= 0 && value <= 1;
  return [value - below * step, isShare ? Math.min(1, end) : end, step].map(tidy);
}

/**
 * @param {Bench} bench
 * @returns {Tool}
 */
export function numberTool({ setup, battles, start }) {
  let key = recall("number", "");
  /** @type {Knob | undefined} */
  let knob;
  let applied = recall("applied value", /** @type {Applied | null} */ (null));
  const looks = findings((wanted) => (wanted === key ? knob : undefined), apply);
  const job = longJob("sweep", LAB, looks);

  const keyInput = h("input", {
    class: "formula",
    placeholder: "kind.id.Key",
    autocomplete: "off",
    spellcheck: "false",
    onchange: () => (location.hash = address("balance", "number", keyInput.value.trim())),
  });
  const about = h("div", { class: "stack" });
  const numeric = (/** @type {string} */ name) =>
    remembered(`sweep ${name}`, h("input", { type: "number", step: "any", required: true }));
  const range = ["from", "to", "step"].map(numeric);
  const target = remembered("target", h("input", { type: "number", step: "any", placeholder: "50" }));
  const measure = remembered("measure", setOptions(h("select", { onchange: showMeasure }), MEASURES));
  const measureRow = labelled("Tune", measure);
  const targetLabel = h("span");
  const isBounded = remembered("bounded", h("input", { type: "checkbox" }));
  const sweepForm = form(
    { class: "row end inline" },
    () => start(sweep),
    ["From", "To", "Step"].map((label, at) => labelled(label, range[at])),
    h("button", { class: "primary" }, "Sweep"),
  );
  const tuneForm = form(
    { class: "stack" },
    () => start(tune),
    measureRow,
    h(
      "div",
      { class: "row end inline" },
      h("label", { class: "labelled" }, targetLabel, target),
      h("button", { class: "primary" }, "Tune"),
    ),
    h("label", { class: "row" }, isBounded, "Only among the sweep’s values"),
  );
  const actions = h("div", { class: "stack", hidden: true }, sweepForm, tuneForm);
  const saved = h("div", { class: "row banner applied" });
  const refused = h("div", { role: "alert" });
  const nothing = h("p", { class: "empty" });

  const isForGain = () => knob?.kind === "skill" && measure.value === "gain";
  const rangeText = () => `${range[0].valueAsNumber}..${range[1].valueAsNumber}:${range[2].valueAsNumber}`;

  async function sweep() {
    return { task: { type: "sweep", key, range: rangeText() }, matchup: await setup.matchup(), battles: battles() };
  }

  async function tune() {
    const usual = isForGain() ? undefined : 0.5;
    const task = {
      type: isForGain() ? "tune_gain" : "tune",
      key,
      target: target.value ? target.valueAsNumber / 100 : usual,
      range: isBounded.checked ? rangeText() : undefined,
    };
    return { task, matchup: await setup.matchup(), battles: battles() };
  }

  /**
   * No finding depends on the value that its own number has, so it stays.
   * @param {string} text
   */
  async function apply(text) {
    const before = knob;
    if (!before) return;
    const write = async (/** @type {string} */ content) => {
      const written = await call("page.set_value", { key, text, content });
      const from = applied?.key === key && applied.to === before.text ? applied.from : before.text;
      applied = from === text ? null : { key, from, to: text, files: written.files };
      remember("applied value", applied);
      adopt(await call("page.status"));
      return written.content;
    };
    if (await attempt(refused, () => job.outlive(write))) dispatchEvent(new Event("hashchange"));
    else refused.scrollIntoView({ block: "nearest" });
  }

  function showMeasure() {
    measureRow.hidden = knob?.kind !== "skill";
    fill(targetLabel, isForGain() ? "Tune to a gain of, in points" : "Tune to a win rate of, in %");
    target.placeholder = isForGain() ? "its rarity’s median" : "50";
  }

  /** @param {Knob} knob */
  function showKnob(knob) {
    const { kind, id, name, text, formula } = knob;
    if (recall("swept number", "") !== key) {
      remember("swept number", key);
      for (const [at, value] of suggestedRange(knob).entries()) {
        range[at].valueAsNumber = value;
        range[at].dispatchEvent(new Event("input"));
      }
    }
    const owner = h("a", { href: address("editor", kind, id) }, name);
    fill(
      about,
      quiet(owner, " has ", h("code", {}, text), formula !== null && `. The values are added to ${formula}`, "."),
      draftOf(kind, id) && h("p", { class: "banner" }, "Its unsaved edits take no part until you save them."),
    );
  }

  function showApplied() {
    const last = applied;
    if (!last || last.key !== key || last.to !== knob?.text || !job.request()) return fill(saved);
    const text = h("span", { class: "grow" }, `Saved ${last.to} to ${last.files.join(" and ")}.`);
    fill(
      saved,
      text,
      button(`Set back to ${last.from}`, () => apply(last.from), { class: "chip" }),
    );
  }

  /** @param {string[]} route */
  async function show([wanted = key]) {
    if (wanted !== key) fill(refused);
    if (wanted !== key || document.activeElement !== keyInput) keyInput.value = wanted;
    key = wanted;
    remember("number", key);
    /** @type {unknown} */
    let failure;
    const found = wanted ? await read("page.number", { key }).catch((error) => void (failure = error)) : undefined;
    if (wanted !== key) return;
    knob = found;
    actions.hidden = !knob;
    if (knob) showKnob(knob);
    else fill(about);
    showMeasure();
    showApplied();
    job.element.hidden = job.request()?.task.key !== key && !job.isRunning();
    const invitation = knob
      ? "Sweep it to see the win rate at each value, or tune it to the win rate that you want."
      : "Pick a number under “Sweep or tune” in the editor, or type its key.";
    fill(nothing, job.element.hidden && invitation);
    if (!job.element.hidden) await job.refresh();
    if (failure) throw failure;
  }

  return {
    title: "Sweep and tune",
    controls: h("div", { class: "stack" }, labelled("Number", keyInput), about, actions),
    result: h("div", { class: "stack" }, refused, saved, nothing, job.element),
    job,
    needsTeams: true,
    show,
  };
}
