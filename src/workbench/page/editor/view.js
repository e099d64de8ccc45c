// The Editor view: a list to search, the chosen definition's form, and its relations.

import { behaviors, kinds, latestOnly, list, read, status } from "../api.js";
import { button, fill, h, quiet } from "../dom.js";
import { address, alphabetically, matcher, plural, words } from "../format.js";
import { listbox } from "../listbox.js";
import { problemsOf, problemView } from "../problems.js";
import { behaviorPage, behaviorPanels } from "./behavior.js";
import { askToCreate } from "./dialogs.js";
import { relationPanels } from "./relations.js";
import { Sheet } from "./sheet.js";

/** @import {Definition, View} from "../types.js" */

const BEHAVIOR = "behaviour";
const TABS = [...new Set(["ability", "formula", "skill", "buff", BEHAVIOR, ...kinds])];

/** @type {(kind: string) => Promise<Definition[]>} */
async function entriesOf(kind) {
  if (kind !== BEHAVIOR) return list(kind);
  return (await behaviors()).map(({ name, mod, hooks }) => ({
    Id: `${mod}/${name}`,
    Name: name,
    Description: hooks.join(" "),
  }));
}

/** @returns {View} */
export function editorView() {
  let kind = "";
  /** What the list was last drawn from. With thousands of rows, moving among them must not draw it again. */
  let listed = "";
  /** @type {Definition[]} */
  let entries = [];
  /** @type {Map<string, Sheet>} By address: the sheet that is open, and those with unsaved edits. */
  const sheets = new Map();
  const latest = latestOnly();

  const index = listbox({
    label: "Definitions",
    className: "index",
    idOf: (/** @type {Definition} */ entry) => entry.Id,
    draw: ({ Id, Name, Rare }) => {
      const unsaved = sheets.get(address("editor", kind, Id))?.isDirty() && h("span", { class: "badge" }, "unsaved");
      return h("div", { "data-rarity": Rare }, h("strong", {}, Name, unsaved), h("span", { class: "place" }, `#${Id}`));
    },
    onselect: (id) => (location.hash = address("editor", kind, id)),
  });
  const tabs = TABS.map((name) => h("a", { class: "chip", href: address("editor", name) }, words(plural(name))));
  const search = h("input", {
    type: "search",
    placeholder: "Name, description or #id",
    "aria-label": "Search",
    oninput: () => showIndex(false),
  });
  const create = button("New", () => askToCreate(kind), { class: "primary", disabled: status.read_only });
  const [middle, side, nothing] = [
    h("div", { class: "scroll middle" }),
    h("aside", { class: "scroll side stack" }),
    h("p", { class: "empty" }),
  ];
  const toolbar = h(
    "div",
    { class: "toolbar" },
    h("nav", { class: "row kinds", "aria-label": "Kinds" }, tabs),
    search,
    create,
  );
  const element = h(
    "div",
    { class: "editor" },
    h("div", { class: "pane" }, toolbar, nothing, index.element),
    middle,
    side,
  );

  addEventListener(
    "beforeunload",
    (event) => [...sheets.values()].some((sheet) => sheet.isDirty()) && event.preventDefault(),
  );
  addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey) || element.hidden) return;
    event.preventDefault();
    [...sheets.values()].find((sheet) => sheet.element.isConnected)?.save();
  });

  /** @param {boolean} keepPlace */
  function showIndex(keepPlace) {
    const matches = matcher(search.value);
    const shown = entries.filter(({ Id, Name, Description }) => matches(Id, Name, Description));
    index.setItems(shown, keepPlace);
    fill(nothing, shown.length === 0 && (entries.length ? "Nothing matches." : `No ${plural(kind)} yet.`));
  }

  /** @param {string} id */
  async function showDefinition(id) {
    const key = address("editor", kind, id);
    const reading = Promise.all([read("page.open", { kind, id }), read("show", { kind, id }), behaviors()]);
    const [opened, shown, known] = await latest(reading);
    const panels = await latest(relationPanels(kind, shown));
    const sheet = sheets.get(key) ?? new Sheet(kind, id, opened);
    sheet.update(opened, { name: shown.definition.Name, mod: shown.history[0]?.mod }, known);
    sheets.forEach((other, at) => other.isDirty() || sheets.delete(at));
    sheets.set(key, sheet);
    if (!sheet.element.isConnected) {
      fill(middle, sheet.element);
      middle.scrollTop = 0;
    }
    fill(side, sheet.trial, panels);
  }

  /** @param {string} id */
  async function showBehavior(id) {
    const behavior = (await latest(behaviors())).find(({ mod, name }) => `${mod}/${name}` === id);
    if (middle.querySelector("h1")?.textContent !== behavior?.name) middle.scrollTop = 0;
    fill(middle, behavior && behaviorPage(behavior));
    fill(side, behavior && behaviorPanels(behavior));
  }

  /** @param {string[]} route */
  async function show([wanted, chosen]) {
    const next = TABS.includes(wanted) ? wanted : TABS[0];
    const { revision } = status;
    const all = await latest(entriesOf(next));
    const keepPlace = next === kind;
    if (!keepPlace) search.value = "";
    kind = next;
    tabs.forEach((tab, at) => (tab.ariaCurrent = TABS[at] === kind ? "page" : null));
    fill(create, `New ${kind}`);
    create.hidden = kind === BEHAVIOR;
    const unsaved = [...sheets].flatMap(([key, sheet]) => (sheet.isDirty() ? key : []));
    const state = JSON.stringify([kind, revision, unsaved]);
    if (state !== listed) {
      listed = state;
      entries = all.toSorted((a, b) => alphabetically(a.Name, b.Name));
      showIndex(keepPlace);
    }
    const id = chosen ?? entries[0]?.Id;
    index.select(id ?? "");
    if (id === undefined) {
      fill(middle, h("div", { class: "empty" }, quiet(`Press “New ${kind}” to make the first.`)));
      return fill(side);
    }
    // With the choice in the address, a change to the files cannot move it to another definition.
    if (chosen === undefined && !element.hidden) history.replaceState(null, "", address("editor", kind, id));
    try {
      await (kind === BEHAVIOR ? showBehavior(id) : showDefinition(id));
    } catch (error) {
      fill(middle, h("div", { class: "sheet" }, h("div", { class: "sheet-top" }, problemsOf(error).map(problemView))));
      fill(side);
    }
  }

  return { element, show };
}
