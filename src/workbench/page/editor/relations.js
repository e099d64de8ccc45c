// What stands beside a form: who has the definition, what uses it, and where it came from.

import { call, fieldsOf, kinds, list, Refusal, status } from "../api.js";
import { button, fill, h, panel, quiet, setOptions } from "../dom.js";
import { address, asOptions, words } from "../format.js";
import { attempt } from "../problems.js";
import { ask, edit } from "./dialogs.js";
import { fieldRow, rowsFor } from "./form.js";

/** @import {Fields, Keys} from "../types.js" */
/** @typedef {{kind: string, id: string, file: string, line: number, through?: string}} Usage */
/**
 * @typedef {object} Holder A kind with a list that can hold another kind.
 * @property {string} kind
 * @property {string} key
 * @property {string} [namer] If the list holds records: the key of a record that names what is held.
 * @property {Fields} terms A record's other keys, such as the level from which it is given.
 */

const MOST_LISTED = 200;

/**
 * @param {string} held
 * @returns {Holder[]}
 */
function holdersOf(held) {
  return kinds.flatMap((kind) =>
    Object.entries(fieldsOf(kind)).flatMap(([key, { items }]) => {
      const record = Object.entries(fieldsOf(items?.["x-record"] ?? ""));
      const namer = record.find(([, field]) => field["x-required"] && field["x-reference"] === held)?.[0];
      const terms = Object.fromEntries(record.filter(([name]) => name !== namer));
      return namer || items?.["x-reference"] === held ? [{ kind, key, namer, terms }] : [];
    }),
  );
}

/** @type {(kind: string) => string} */
const holderName = (kind) => (kind === "ruleset" ? "Everyone (ruleset)" : words(kind));

/**
 * Changes some lists of one definition.
 * @param {Holder[]} holders All of one kind.
 * @param {string} id
 * @param {(holder: Holder, held: any[]) => any[]} change
 */
async function changeLists(holders, id, change) {
  const [{ kind }] = holders;
  const { values: base } = await call("page.open", { kind, id });
  const values = Object.fromEntries(holders.map((holder) => [holder.key, change(holder, base[holder.key])]));
  await edit("page.save", { kind, id, base, values });
}

/** @type {(holder: Holder, entry: any) => string} */
const heldId = ({ namer }, entry) => (namer ? entry[namer] : entry);

/**
 * @param {Holder[]} holders
 * @param {string} id
 * @param {string} name
 */
async function askToGive(holders, id, name) {
  const lists = await Promise.all(holders.map(({ kind }) => list(kind)));
  const options = holders.flatMap(({ kind }, index) =>
    lists[index].length ? [[String(index), holderName(kind)]] : [],
  );
  if (options.length === 0) throw new Refusal(`nothing is defined yet that could have ${name}`);
  const kind = setOptions(h("select", { onchange: showKind }), options);
  const who = h("select");
  const termRows = h("div", { class: "stack" });
  /** @type {Keys} */
  let terms = {};

  function showKind() {
    terms = {};
    setOptions(who, asOptions(lists[Number(kind.value)]));
    fill(termRows, [
      ...rowsFor(holders[Number(kind.value)].terms, terms, { path: [], behaviors: [], changed() {} }).values(),
    ]);
  }

  showKind();
  const rows = [fieldRow("Kind", { "x-type": "choice" }, kind), fieldRow("Who", { "x-type": "choice" }, who), termRows];
  ask(`Give ${name}`, rows, h("button", { class: "primary" }, "Give"), () => {
    const holder = holders[Number(kind.value)];
    const entry = holder.namer ? { [holder.namer]: id, ...terms } : id;
    return changeLists([holder], who.value, (_, held) => {
      const at = held.findIndex((other) => heldId(holder, other) === id);
      return at < 0 ? [...held, entry] : held.with(at, entry);
    });
  });
}

/**
 * @param {Usage[]} usages
 * @param {(usage: Usage) => HTMLElement | false} [action]
 */
async function usageList(usages, action) {
  const shown = usages.slice(0, MOST_LISTED);
  const rows = shown.map(async (usage) => {
    const { kind, id, through, file, line } = usage;
    const name = kinds.includes(kind) ? (await list(kind)).find(({ Id }) => Id === id)?.Name : id;
    const href = kind === "scenario" ? address("scenario", id) : address("editor", kind, id);
    const note = through ? `through ${through}` : holderName(kind);
    return h(
      "li",
      { "data-key": `${kind} ${id}` },
      h("a", { href, title: `${file}:${line}` }, name ?? id),
      h("span", { class: "quiet grow" }, note),
      action?.(usage),
    );
  });
  const rest = usages.length > shown.length && h("li", { class: "quiet" }, `and ${usages.length - shown.length} more`);
  return h("ul", { class: "usages" }, await Promise.all(rows), rest);
}

/**
 * @param {string} kind
 * @param {Keys} shown What the method `show` gave.
 * @param {HTMLElement} refused Where to say why a change was refused. It outlives these panels.
 */
export async function relationPanels(kind, { definition, used_by, abilities, history }, refused) {
  const holders = holdersOf(kind);
  const names = [definition.Id, ...definition.Aliases];
  /** @type {Usage[]} */
  const users = used_by;
  const holdingKinds = new Set(holders.map((holder) => holder.kind));
  /** @type {Map<string, Keys>} */
  const candidates = new Map();
  for (const holding of holdingKinds) {
    for (const candidate of await list(holding)) candidates.set(`${holding} ${candidate.Id}`, candidate);
  }

  /**
   * The user's lists that have it. One that names it in any other way only uses it.
   * @param {Usage} usage
   */
  function listsWithIt(usage) {
    const user = candidates.get(`${usage.kind} ${usage.id}`);
    const hasIt = (/** @type {Holder} */ holder) =>
      user?.[holder.key].some((/** @type {unknown} */ entry) => names.includes(heldId(holder, entry)));
    return holders.filter((holder) => holder.kind === usage.kind && hasIt(holder));
  }

  /** @param {Usage} usage */
  function takeAway(usage) {
    if (usage.through || status.read_only) return false;
    const withoutIt = (/** @type {Holder} */ holder, /** @type {any[]} */ held) =>
      held.filter((entry) => !names.includes(heldId(holder, entry)));
    const take = () => attempt(refused, () => changeLists(listsWithIt(usage), usage.id, withoutIt));
    return button("✕", take, { class: "plain", "aria-label": `Take it from ${usage.id}`, title: "Take it away" });
  }

  const isHolder = (/** @type {Usage} */ usage) => Boolean(usage.through) || listsWithIt(usage).length > 0;
  const having = users.filter(isHolder);
  const using = users.filter((usage) => !isHolder(usage));
  const give = button("Give to…", () => attempt(refused, () => askToGive(holders, definition.Id, definition.Name)), {
    disabled: status.read_only,
  });
  const step = (/** @type {Keys} */ { action, mod, file, line, keys = [] }) =>
    h(
      "li",
      {},
      `${words(action)} by ${mod}${keys.length ? ": " : ""}${keys.join(", ")}`,
      h("div", { class: "place" }, `${file}:${line}`),
    );
  return [
    kind === "character" && panel("Abilities", abilities ? await usageList(abilities) : quiet("It has none.")),
    holders.length > 0 &&
      panel("Who has it", having.length ? await usageList(having, takeAway) : quiet("Nobody yet."), refused, give),
    panel("Used by", using.length ? await usageList(using) : quiet(having.length ? "Nothing else." : "Nothing.")),
    panel("History", h("ol", { class: "history" }, history.map(step))),
  ];
}
