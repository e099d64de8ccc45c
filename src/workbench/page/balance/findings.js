// What a sweep or a search found, with a button to apply a value.

import { status } from "../api.js";
import { button, figure, h, panel, quiet, table } from "../dom.js";
import { address, count, number } from "../format.js";
import { problemView } from "../problems.js";
import { curveView, resultInWords } from "./curve.js";
import { battlesFought, teamsInWords } from "./terms.js";

/** @import {Looks, State} from "../job.js" */
/** @import {Keys, Knob} from "../types.js" */

const MOST_DECIMALS = 6;

/** @type {Record<string, string>} */
const VERDICTS = {
  reached: "This value gives the target, and fresh seeds agree.",
  nearest: "No value gives the target exactly. This one is the nearest.",
  unconfirmed: "Fresh seeds disagree with the search. Tune again with more battles.",
  out_of_reach: "No value that was tried gives the target. This one came nearest.",
  stopped: "Stopped early. This is the best value so far, and it is not confirmed.",
};

/** @type {(key: string) => HTMLElement} It leads back to that number, as another may have been chosen since. */
const keyHeading = (key) => h("h3", { class: "formula" }, h("a", { href: address("balance", "number", key) }, key));

/**
 * To two digits of its width, since its ends are known no better.
 * @param {Keys} interval
 */
function spanInWords({ low, high }) {
  const decimals = Math.min(MOST_DECIMALS, Math.max(0, 1 - Math.floor(Math.log10(high - low))));
  return `${number(low, decimals)} to ${number(high, decimals)}`;
}

/** @param {Keys[]} points */
function flatNote(points) {
  const isFlat = points.length > 1 && points.every(({ result }) => result === points[0].result);
  const text =
    "Every value gives the same result. Either these teams do not use this number, or the fight is not close.";
  return isFlat && h("p", { class: "banner" }, text);
}

/**
 * @param {(key: string) => Knob | undefined} knobOf The number as it is now, if it is the one that is chosen.
 * @param {(text: string) => unknown} apply
 * @returns {Looks}
 */
export function findings(knobOf, apply) {
  /** @type {(points: Keys[], task: Keys, target?: number) => HTMLElement | null} */
  const curve = (points, task, target = task.target) =>
    curveView(points, {
      isGain: task.type === "tune_gain",
      present: knobOf(task.key)?.value,
      target,
      across: task.type === "sweep" ? task.range.split(":")[0].split("..").map(Number) : [],
    });

  /**
   * @param {Keys} point
   * @param {State} state
   * @param {string} className
   */
  function applyButton({ text }, { request, running, content }, className) {
    const knob = knobOf(request.task.key);
    if (text === knob?.text) return h("span", { class: "badge" }, "In use");
    const disabled = !knob || status.read_only || running !== null || content !== status.content;
    return button("Apply", () => apply(text), { class: className, disabled, "aria-label": `Apply ${text}` });
  }

  /** @type {Looks["report"]} */
  function sweepView({ points, diagnostics }, state) {
    const { task, matchup } = state.request;
    const rate = (/** @type {number} */ share) => resultInWords(share, false);
    const cells = (/** @type {Keys} */ point) => [
      h("span", { class: "formula" }, point.text),
      h("b", {}, rate(point.result)),
      h("span", { class: "quiet" }, `${rate(point.interval.low)} to ${rate(point.interval.high)}`),
      applyButton(point, state, "chip"),
    ];
    const last = points.at(-1);
    return panel(
      "Sweep",
      keyHeading(task.key),
      diagnostics.map(problemView),
      flatNote(points),
      curve(points, task),
      quiet(
        state.isStopped && last && `Stopped after ${count(last.battles, "battle")} with ${last.text}. `,
        `${teamsInWords(matchup)}: ${count(points[0]?.battles ?? 0, "battle")} for each value,`,
        ` on the same seeds from ${matchup.seed}.`,
      ),
      h("div", { class: "values" }, table(["Value", "Attacker wins", "95% interval", ""], points.map(cells))),
    );
  }

  /** @type {Looks["report"]} */
  function tuningView(tuning, state) {
    const { task, matchup } = state.request;
    const { verdict, interval, value_interval } = tuning;
    const isGain = task.type === "tune_gain";
    const words = (/** @type {number} */ result) => resultInWords(result, isGain);
    const isFound = ["reached", "nearest"].includes(verdict);
    const values = spanInWords(value_interval);
    return panel(
      "Tuning",
      keyHeading(task.key),
      h(
        "div",
        { class: "figures" },
        figure(
          "Value",
          tuning.text,
          isFound && value_interval.low < value_interval.high && `the answer is from ${values}`,
        ),
        figure(
          isGain ? "Gain" : "Attacker wins",
          words(tuning.gain ?? tuning.win),
          `${words(interval.low)} to ${words(interval.high)}`,
        ),
        figure("Target", words(tuning.target), isGain && task.target === undefined && "the median of its rarity"),
      ),
      h(
        "div",
        { class: "row" },
        h("p", { class: "grow" }, VERDICTS[verdict]),
        applyButton(tuning, state, isFound ? "primary" : ""),
      ),
      tuning.diagnostics.map(problemView),
      !isGain && flatNote(tuning.points),
      curve(tuning.points, task, tuning.target),
      quiet(
        isGain ? "Random teams" : teamsInWords(matchup),
        `: ${count(tuning.points.length, "value")} tried, from seed ${matchup.seed}.`,
      ),
    );
  }

  return {
    progress: (polled, { task }) => ({ ...battlesFought(polled), soFar: curve(polled.progress?.points ?? [], task) }),
    report: (report, state) => (state.request.task.type === "sweep" ? sweepView : tuningView)(report, state),
  };
}
