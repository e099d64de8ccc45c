// The Editor view: a list to search, the chosen definition's form, and its relations.

import { behaviors, kinds, latestOnly, list, read, readSchema, Refusal, status } from "../api.js";
import { button, fill, h, quiet } from "../dom.js";
import { address, alphabetically, matcher, plural, words } from "../format.js";
import { listbox } from "../listbox.js";
import { attempt, problemsOf, problemView } from "../problems.js";
import { redraw } from "../redraw.js";
import { behaviorPage, behaviorPanels } from "./behavior.js";
import { askToCreate, edit } from "./dialogs.js";
import { draftedIds, draftOf, setDraft } from "./drafts.js";
import { relationPanels } from "./relations.js";
import { Sheet } from "./sheet.js";
import { changedKeys, describe } from "./values.js";

/** @import {Definition, View} from "../types.js" */

const BEHAVIOR = "behaviour";
const tabNames = () => [...new Set(["ability", "formula", "skill", "buff", BEHAVIOR, ...kinds])];

/** @type {(kind: string) => Promise<Definition[]>} */
async function entriesOf(kind) {
  if (kind === BEHAVIOR) {
    const all = await behaviors();
    return all.map(({ name, mod, hooks }) => ({ Id: `${mod}/${name}`, Name: name, Description: hooks.join(" ") }));
  }
  const defined = await list(kind);
  // Unsaved edits stay within reach, even if their definition has gone.
  const gone = draftedIds(kind).filter((id) => !defined.some(({ Id }) => Id === id));
  return [...defined, ...gone.map((Id) => ({ Id, Name: Id, Description: "" }))];
}

/** @returns {View} */
export function editorView() {
  let kind = "";
  /** What the list was last sorted from. With thousands of rows, moving among them must not sort it again. */
  let listed = "";
  /** @type {Definition[]} */
  let entries = [];
  /** @type {Sheet | undefined} */
  let sheet;
  const latest = latestOnly();

  const isUnsaved = (/** @type {string} */ id) => draftOf(kind, id) !== undefined;
  const index = listbox({
    label: "Definitions",
    className: "index",
    idOf: (/** @type {Definition} */ entry) => entry.Id,
    looksOf: ({ Id, Name, Rare }) => [Name, Rare, isUnsaved(Id)],
    draw: ({ Id, Name, Rare }) => {
      const name = h("strong", {}, isUnsaved(Id) && h("span", { class: "badge" }, "unsaved"), Name);
      return h("div", { "data-rarity": Rare, title: Name }, name, h("span", { class: "place" }, `#${Id}`));
    },
    onselect: (id) => (location.hash = address("editor", kind, id)),
  });
  /** @type {HTMLElement[]} */
  let tabs = [];
  const search = h("input", {
    type: "search",
    placeholder: "Name, description or #id",
    "aria-label": "Search",
    oninput: () => showIndex({ keepPlace: false }),
  });
  const create = button("New", () => askToCreate(kind), { class: "primary", disabled: true });
  const kindLinks = h("nav", { class: "row kinds", "aria-label": "Kinds" });
  const toolbar = h("div", { class: "toolbar" }, kindLinks, search, create);
  const nothing = h("p", { class: "empty" });
  const deleted = h("section", { class: "deleted", "aria-label": "Deleted" });
  const restoreRefused = h("div", { role: "alert" });
  const middle = h("div", { class: "scroll middle" });
  const relations = h("div", { class: "relations" });
  const side = h("aside", { class: "scroll side stack" });
  const pane = h("div", { class: "pane" }, toolbar, nothing, index.element, deleted);
  const element = h("div", { class: "editor" }, pane, middle, side);

  addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey) || element.hidden) return;
    event.preventDefault();
    sheet?.save();
  });

  /** @param {{keepPlace: boolean}} options */
  function showIndex(options) {
    const matches = matcher(search.value);
    const shown = entries.filter(({ Id, Name, Description }) => matches(Id, Name, Description));
    fill(nothing, shown.length === 0 && (entries.length ? "Nothing matches." : `No ${plural(kind)} yet.`));
    index.setItems(shown, options);
  }

  /** @param {string[]} names */
  function showTabs(names) {
    const labels = names.map((name) => words(plural(name)));
    if (labels.join() !== tabs.map((tab) => tab.textContent).join()) {
      tabs = names.map((name, at) => h("a", { class: "chip", href: address("editor", name) }, labels[at]));
      fill(kindLinks, tabs);
    }
    for (const [at, tab] of tabs.entries()) tab.ariaCurrent = names[at] === kind ? "page" : null;
  }

  /** @param {string[]} ids */
  function showDeleted(ids) {
    const row = (/** @type {string} */ id) => {
      const restore = () =>
        attempt(restoreRefused, () => edit("page.restore", { kind, id }, () => address("editor", kind, id)));
      const undo = button("Restore", restore, {
        class: "chip",
        "aria-label": `Restore ${id}`,
        disabled: status.read_only,
      });
      return h("div", { class: "row" }, h("span", { class: "place grow" }, `#${id}`), undo);
    };
    deleted.hidden = ids.length === 0;
    redraw(deleted, () => fill(deleted, h("h4", {}, "Deleted by your patch"), ids.map(row), restoreRefused));
  }

  /**
   * Shows something other than a form.
   * @param {HTMLElement | undefined} content
   * @param {HTMLElement[]} [panels]
   */
  function showPage(content, panels) {
    sheet = undefined;
    redraw(middle, () => fill(middle, content));
    redraw(side, () => fill(side, panels));
  }

  /** @param {string} id */
  async function showDefinition(id) {
    const reading = Promise.all([read("page.open", { kind, id }), read("show", { kind, id }), behaviors()]);
    const [opened, shown, known] = await latest(reading);
    const current = sheet?.kind === kind && sheet.id === id ? sheet : new Sheet(kind, id, opened, index.render);
    const panels = await latest(relationPanels(kind, shown, current.refusedBeside));
    if (current !== sheet) {
      sheet = current;
      fill(middle, sheet.element);
      fill(side, sheet.trial.element, sheet.numbers.element, relations);
      middle.scrollTop = 0;
    }
    redraw(relations, () => fill(relations, panels));
    await sheet.update(opened, { name: shown.definition.Name, mod: shown.history[0]?.mod }, known);
  }

  /** @param {string} id */
  async function showBehavior(id) {
    const behavior = (await latest(behaviors())).find(({ mod, name }) => `${mod}/${name}` === id);
    if (!behavior) throw new Refusal(`no behaviour \`${id}\` is loaded`);
    if (middle.querySelector("h1")?.textContent !== behavior.name) middle.scrollTop = 0;
    showPage(behaviorPage(behavior), behaviorPanels(behavior));
  }

  /**
   * @param {string} id
   * @param {unknown} error
   */
  function showFailure(id, error) {
    const draft = draftOf(kind, id);
    const edits = draft && changedKeys(draft.base, draft.values).map((key) => `${key}: ${describe(draft.values[key])}`);
    const discard = () => {
      setDraft(kind, id, undefined);
      location.hash = address("editor", kind);
    };
    const kept = edits && [
      quiet("Your unsaved edits are kept until it is back:"),
      h("pre", {}, edits.join("\n")),
      h("div", { class: "row" }, button("Discard my edits", discard)),
    ];
    showPage(h("div", { class: "sheet" }, h("div", { class: "sheet-top" }, problemsOf(error).map(problemView), kept)));
  }

  /** @param {string[]} route */
  async function show([wanted, chosen]) {
    await latest(readSchema());
    const names = tabNames();
    const next = names.includes(wanted) ? wanted : names[0];
    const { revision } = status;
    const deletions = next === BEHAVIOR ? [] : read("page.deleted", { kind: next });
    const [all, deletedIds] = await latest(Promise.all([entriesOf(next), deletions]));
    const keepPlace = next === kind;
    if (!keepPlace) search.value = "";
    kind = next;
    showTabs(names);
    fill(create, `New ${kind}`);
    create.hidden = kind === BEHAVIOR;
    create.disabled = status.read_only;
    showDeleted(deletedIds);
    const source = JSON.stringify([kind, revision, all.length]);
    if (source !== listed) {
      listed = source;
      entries = all.toSorted((a, b) => alphabetically(a.Name, b.Name));
      showIndex({ keepPlace });
    }
    const id = chosen ?? entries[0]?.Id;
    index.select(id ?? "");
    if (id === undefined)
      return showPage(h("div", { class: "empty" }, quiet(`Press “New ${kind}” to make the first.`)));
    // With the choice in the address, a change to the files cannot move it to another definition.
    if (chosen === undefined && !element.hidden) history.replaceState(null, "", address("editor", kind, id));
    try {
      await (kind === BEHAVIOR ? showBehavior(id) : showDefinition(id));
    } catch (error) {
      showFailure(id, error);
    }
  }

  return { element, show };
}
