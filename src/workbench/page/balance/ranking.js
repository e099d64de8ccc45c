// What each definition of a kind adds to a team's win rate.

import { list } from "../api.js";
import { button, h, labelled, panel, quiet, setOptions, table } from "../dom.js";
import { address, count, percent, plural, signed, words } from "../format.js";
import { LAB, longJob } from "../job.js";
import { problemView } from "../problems.js";
import { recall, remember } from "../storage.js";
import { battlesFought } from "./terms.js";
import { versusPanels } from "./versus.js";

/** @import {Looks} from "../job.js" */
/** @import {Keys} from "../types.js" */
/** @import {Bench, Tool} from "./view.js" */

const KINDS = ["skill", "ability", "item", "perk", "class", "race", "character"];
/** The bars of a ranking span no less than this, so that noise does not look large. */
const NARROWEST_SCALE = 0.05;

/** @type {(gain: number) => string} */
const points = (gain) => signed(Math.round(gain * 1000) / 10, 1);
/** @type {(margin: number) => string} */
const marginInWords = (margin) => signed(Math.round(margin * 10) / 10, 1);
/** @type {(value: number, interval: Keys, write?: (value: number) => string) => HTMLElement} */
const estimate = (value, { low, high }, write = points) =>
  h("span", { class: "estimate" }, h("b", {}, write(value)), " ", h("small", {}, `${write(low)} to ${write(high)}`));
/** @type {(rarity: string) => HTMLElement} */
const rarityBadge = (rarity) => h("span", { class: "badge rarity", "data-rarity": rarity }, rarity);

/**
 * @param {Bench} bench
 * @returns {Tool}
 */
export function rankingTool({ setup, battles, start }) {
  const job = longJob("ranking", LAB, { progress: battlesFought, report: reportView });
  const kind = h("select", { oninput: () => remember("ranked kind", kind.value) });
  const request = async () => ({
    task: { type: "rank", kind: kind.value },
    matchup: setup.terms(),
    battles: battles(),
  });
  const nothing = h("p", { class: "empty" }, "Rank skills, abilities, classes and more by what each adds to a team.");

  async function show() {
    const all = await Promise.all(KINDS.map(list));
    const defined = KINDS.filter((_, at) => all[at].length > 0);
    const options = (defined.length > 0 ? defined : KINDS).map((name) => [name, words(plural(name))]);
    setOptions(kind, options, recall("ranked kind", ""));
    rank.disabled = false;
    nothing.hidden = job.request() !== undefined;
    await job.refresh();
  }

  const rank = button("Rank", () => start(request), { class: "primary", disabled: true });
  return {
    title: "Ranking",
    controls: h("div", { class: "stack" }, labelled("What to rank", kind), rank),
    result: h("div", {}, nothing, job.element),
    job,
    needsTeams: false,
    show,
  };
}

/** @type {Looks["report"]} */
function reportView(report, { isStopped }) {
  const { kind, baseline, left_out } = report;
  /** @type {Keys[]} */
  const rows = kind === "skill" ? report.skills : report.ranking;
  const measured = rows.filter((row) => row.gain !== null && row.mattered !== 0);
  const groupOf = (/** @type {Keys} */ { mode, side }) =>
    `${words(plural(kind))} in ${mode === "clash" ? "clashes" : "encounters"}${side ? `, as ${side}s` : ""}`;
  const groups = [...new Set(measured.map(groupOf))].map((title) =>
    panel(
      title,
      gainsTable(
        kind,
        measured.filter((row) => groupOf(row) === title),
      ),
    ),
  );
  const summary = quiet(
    isStopped && "Stopped early. ",
    `A gain is what one adds to a team’s win rate, in points, with its 95% interval. `,
    kind !== "skill" &&
      "A margin is what it adds to the team’s lead in health or power, and tells in lopsided fights too. ",
    `${count(report.matchups, "matchup")} from seed ${report.seed}.`,
    baseline !== null && ` The ruleset’s lineups win ${percent(baseline)} as they are.`,
    left_out.length > 0 && ` Left out, as of another game: ${left_out.join(", ")}.`,
  );
  return [
    summary,
    ...report.diagnostics.map(problemView),
    rows.length === 0 && h("p", { class: "empty" }, `There are no ${plural(kind)} to rank.`),
    ...groups,
    ...versusPanels(report.matchup_table, rows),
    raritiesPanel(report.rarities),
    pairsPanel(report.pairs),
    idlePanel(kind, rows),
    unmeasuredPanel(kind, rows),
  ];
}

/** @type {(kind: string, row: Keys) => HTMLElement} */
const link = (kind, { id, name }) => h("a", { href: address("editor", kind, id) }, name);

/**
 * @param {string} kind
 * @param {Keys[]} rows Strongest first.
 */
function gainsTable(kind, rows) {
  const least = Math.min(0, ...rows.map(({ interval }) => interval.low));
  const most = Math.max(least + NARROWEST_SCALE, 0, ...rows.map(({ interval }) => interval.high));
  const along = (/** @type {number} */ gain) => (gain - least) / (most - least);
  const [shareKey, shareHeading] = kind === "skill" ? ["fired", "Fired"] : ["mattered", "Mattered"];
  const hasMargins = kind !== "skill";
  const hasShares = rows.some((row) => row[shareKey] !== null);
  /** @param {Keys} row */
  function cells(row) {
    const { gain, interval, rarity, outlier, peer_gain } = row;
    const tone = interval.low > 0 ? "win" : interval.high < 0 ? "loss" : "draw";
    const marks = {
      "--zero": along(0),
      "--low": along(interval.low),
      "--at": along(gain),
      "--high": along(interval.high),
    };
    const flag =
      outlier && h("span", { class: "badge outlier", title: `Its peers gain ${points(peer_gain)}` }, outlier);
    return [
      h("div", { class: "row" }, link(kind, row), rarity && rarityBadge(rarity), flag),
      estimate(gain, interval),
      h("div", { class: `interval ${tone}`, ...marks }, h("i"), h("b")),
      ...(hasMargins ? [estimate(row.margin, row.margin_interval, marginInWords)] : []),
      ...(hasShares ? [row[shareKey] !== null && percent(row[shareKey], 0)] : []),
    ];
  }
  const headings = [words(kind), "Gain", "", ...(hasMargins ? ["Margin"] : []), ...(hasShares ? [shareHeading] : [])];
  return h("div", { class: hasMargins ? "gains with-margins" : "gains" }, table(headings, rows.map(cells)));
}

/** @param {Keys[]} rarities */
function raritiesPanel(rarities) {
  const cells = (/** @type {Keys} */ { rarity, mode, skills, lowest, median, highest }) => [
    rarityBadge(rarity),
    mode,
    skills,
    ...[lowest, median, highest].map(points),
  ];
  const headings = ["Rarity", "Mode", "Skills", "Lowest", "Median", "Highest"];
  return (
    rarities.length > 0 && panel("By rarity", h("div", { class: "wide-table" }, table(headings, rarities.map(cells))))
  );
}

/** @param {Keys[]} pairs */
function pairsPanel(pairs) {
  const cells = (/** @type {Keys} */ pair) => [
    pair.names.join(" + "),
    estimate(pair.gain, pair.interval),
    estimate(pair.synergy, pair.synergy_interval),
  ];
  const note = quiet("Synergy is a pair’s gain less what the two gain apart.");
  return pairs.length > 0 && panel("Strongest pairs", table(["Pair", "Gain", "Synergy"], pairs.map(cells)), note);
}

/**
 * @param {string} kind
 * @param {Keys[]} rows
 */
function idlePanel(kind, rows) {
  const links = rows.filter(({ mattered }) => mattered === 0).map((row) => link(kind, row));
  const note = quiet("They were never used, or do nothing under these rules. The policy Look ahead may find a use.");
  return links.length > 0 && panel("Changed no battle", h("div", { class: "row idle" }, links), note);
}

/**
 * @param {string} kind
 * @param {Keys[]} rows
 */
function unmeasuredPanel(kind, rows) {
  const left = rows.filter(({ gain }) => gain === null);
  const reasons = table(
    [words(kind), "Why"],
    left.map((row) => [link(kind, row), row.unmeasured]),
  );
  const details = h(
    "details",
    { open: left.length === rows.length },
    h("summary", {}, count(left.length, kind)),
    reasons,
  );
  return left.length > 0 && panel("Not measured", details);
}
