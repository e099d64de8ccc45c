// One definition's form, with the edits that have not been saved yet.

import { call, callAll, fieldsOf, status } from "../api.js";
import { button, fill, form, h, panel } from "../dom.js";
import { address } from "../format.js";
import { attempt, problemsOf } from "../problems.js";
import { redraw } from "../redraw.js";
import { conflictBanner, mergedBanner } from "./conflicts.js";
import { announce, askToCreate, askToDelete, askToUnpatch } from "./dialogs.js";
import { draftOf, setDraft } from "./drafts.js";
import { otherFields, rowAt, rowsFor, showProblems } from "./form.js";
import { formulasIn } from "./formulas.js";
import { numbersPanel } from "./numbers.js";
import { trialPanel } from "./trial.js";
import { changedKeys, describe, same } from "./values.js";

/** @import {Behavior, Fields, Keys, Path, Problem} from "../types.js" */
/** @import {Conflict} from "./conflicts.js" */
/**
 * @typedef {object} Opened What the method `page.open` gives.
 * @property {Keys} values
 * @property {Keys | null} original The values without the workbench's patch, if it has one.
 * @property {string} version
 * @property {string} file
 * @property {boolean} patch
 * @property {[string, string] | null} part_of
 * @property {string | null} value_record The record that has what its script says of its `Value`.
 * @property {Problem[]} problems
 */

export class Sheet {
  /** @type {Behavior[]} */
  behaviors = [];
  /** @type {unknown} What mods and scripts had declared when the form was drawn. */
  declared;
  name = "";
  mod = "";
  /** @type {{sent: Keys, mustRepeat: boolean} | undefined} The save that is under way. */
  saving;
  /** Whether files on disk had new errors when it last looked. */
  wasBlocked = false;
  /** Whether the file and the form disagree, and the user has yet to choose. */
  isInConflict = false;
  /** @type {Path[]} The conflicts that the user has given to the file. */
  conceded = [];
  /** @type {Problem[] | undefined} Why the last save was refused. */
  refusal;
  heading = h("div", { class: "grow" });
  general = h("div", { role: "alert" });
  banner = h("div", { role: "alert" });
  /** Why a change made beside the form was refused. */
  refusedBeside = h("div", { role: "alert" });
  sections = h("fieldset", { class: "stack" });
  outline = h("nav", { class: "row outline", "aria-label": "Sections" });
  copyButton = button("Copy", () => askToCreate(this.kind, this));
  deleteButton = button("Delete", () => askToDelete(this.target(), { name: this.name, byPatch: this.opened.patch }));
  revertButton = button("Revert", () => this.revert());
  saveButton = h("button", { class: "primary", title: "Ctrl+S" }, "Save");

  /**
   * @param {string} kind
   * @param {string} id
   * @param {Opened} opened The definition as it is on disk.
   * @param {() => void} onchange
   */
  constructor(kind, id, opened, onchange) {
    this.kind = kind;
    this.id = id;
    this.opened = opened;
    this.onchange = onchange;
    const draft = draftOf(kind, id);
    /** What the edits were made to. It lags behind `opened` only in a conflict. */
    this.base = draft?.base ?? opened.values;
    /** What the form shows. Its controls change this in place. */
    this.values = structuredClone(draft?.values ?? opened.values);
    const buttons = [this.copyButton, this.deleteButton, this.revertButton, this.saveButton];
    const title = h("div", { class: "row" }, this.heading, buttons);
    const top = h("div", { class: "sheet-top" }, title, this.outline, this.banner, this.general);
    this.element = form({ class: "sheet" }, () => this.save(), top, this.sections);
    this.trial = trialPanel(kind, id);
    this.numbers = numbersPanel(kind, id);
  }

  target() {
    return { kind: this.kind, id: this.id, version: this.opened.version };
  }

  isDirty() {
    return !same(this.base, this.values);
  }

  /**
   * Takes the definition as it now is on disk.
   * @param {Opened} opened
   * @param {{name: string, mod: string}} about
   * @param {Behavior[]} behaviors
   */
  async update(opened, { name, mod }, behaviors) {
    const declared = [settingsIn(behaviors), withRecords(fieldsFor(this.kind, opened))];
    const mustDraw = !this.sections.hasChildNodes() || !same(declared, this.declared);
    if (opened.version !== this.opened.version) this.conceded = [];
    Object.assign(this, { opened, name, mod, behaviors, declared });
    const isBlocked = status.blocking.length > 0;
    if (this.wasBlocked && !isBlocked) {
      this.refusal = undefined;
      fill(this.refusedBeside);
    }
    this.wasBlocked = isBlocked;
    const isLocked = status.read_only || opened.part_of !== null;
    this.copyButton.disabled = status.read_only;
    this.deleteButton.disabled = isLocked;
    this.sections.disabled = isLocked;
    this.drawHeading();
    this.numbers.show(fieldsFor(this.kind, opened), opened.values, behaviors);
    this.numbers.element.hidden ||= opened.part_of !== null;
    if (mustDraw) this.draw();
    if (!this.saving) await this.followFile();
    await this.trial.refresh();
  }

  /** Merges what changed on disk into the form, unless that is a value which was edited here too. */
  async followFile() {
    if (same(this.base, this.opened.values) || !this.isDirty()) {
      if (this.isInConflict) fill(this.banner);
      return this.rebase(this.isDirty() ? this.values : this.opened.values);
    }
    const { values, conflicts } = await this.merged();
    const loadFile = () => this.revert();
    const keepMine = () => attempt(this.general, () => this.keepEdits());
    if (conflicts.length > 0) {
      const concede = (/** @type {Path} */ path) => {
        this.conceded.push(path);
        return attempt(this.general, () => this.followFile());
      };
      this.isInConflict = true;
      return redraw(this.banner, () => fill(this.banner, conflictBanner(conflicts, { loadFile, keepMine }, concede)));
    }
    const changedOnDisk = this.isInConflict ? [] : changedKeys(this.base, this.opened.values);
    if (this.isInConflict) fill(this.banner);
    if (changedOnDisk.length > 0) fill(this.banner, mergedBanner(changedOnDisk, { loadFile, keepMine }));
    this.rebase(values);
  }

  /**
   * @param {Keys} [theirs] What to merge with, if not the latest values on disk.
   * @returns {Promise<{values: Keys, conflicts: Conflict[]}>}
   */
  async merged(theirs) {
    const sides = () => ({
      base: this.base,
      mine: this.values,
      theirs: theirs ?? this.opened.values,
      conceded: this.conceded,
    });
    for (;;) {
      const sent = structuredClone(sides());
      const merged = await call("page.merge", { kind: this.kind, ...sent });
      // The user may have typed on meanwhile.
      if (same(sent, sides())) return merged;
    }
  }

  /**
   * Merges, with the form's value in each conflict that is left.
   * @param {Keys} [theirs]
   */
  async keepEdits(theirs) {
    const { values } = await this.merged(theirs);
    fill(this.banner);
    this.rebase(values, theirs);
  }

  revert() {
    this.refusal = undefined;
    fill(this.banner);
    this.rebase(this.opened.values);
    this.draw();
  }

  /**
   * Shows these values as edits of `base`.
   * @param {Keys} values
   * @param {Keys} [base]
   */
  rebase(values, base = this.opened.values) {
    if (this.isInConflict) this.refusal = undefined;
    this.base = base;
    this.isInConflict = false;
    this.conceded = [];
    if (same(values, this.values)) return this.annotate();
    this.values = structuredClone(values);
    this.draw();
  }

  drawHeading() {
    const { part_of, patch, original, file } = this.opened;
    const owner = part_of && h("a", { href: address("editor", ...part_of) }, part_of.join(" "));
    const badge =
      (original || patch) && !owner && h("span", { class: "badge" }, original ? "Patched" : "Edits become a patch");
    const canUnpatch = original && !status.read_only;
    const unpatch = canUnpatch && button("Take back the patch", () => askToUnpatch(this), { class: "chip" });
    const title = h("div", { class: "row" }, h("h1", {}, this.name), badge, unpatch);
    const place = h("div", { class: "place" }, `#${this.id} · `, owner ? ["part of the ", owner] : file);
    redraw(this.heading, () => fill(this.heading, title, place));
  }

  draw() {
    const known = fieldsFor(this.kind, this.opened);
    const others = otherFields(known, { ...this.opened.original, ...this.base, ...this.values });
    /** @type {Fields} */
    const fields = { ...known, ...others };
    delete fields.Id;
    const rows = rowsFor(fields, this.values, { path: [], behaviors: this.behaviors, changed: () => this.edited() });
    /** @type {Map<string, string[]>} */
    const sections = new Map();
    let title = "Basics";
    for (const key of rows.keys()) {
      title = key in others ? "Other keys" : (fields[key]["x-section"] ?? title);
      sections.set(title, [...(sections.get(title) ?? []), key]);
    }
    const panels = [...sections].map(([name, keys]) => {
      const content = keys.map((key) => rows.get(key));
      return panel(name, h("div", { class: "fields" }, content));
    });
    const links = [...sections].map(([name, keys], index) => {
      const isUsed = keys.some((key) => !same(this.values[key] ?? fields[key].default, fields[key].default));
      const attributes = { class: isUsed ? "plain used" : "plain", "aria-label": `Go to ${name}` };
      return button(name, () => jumpTo(panels[index]), attributes);
    });
    redraw(this.element, () => {
      fill(this.sections, panels);
      fill(this.outline, links.length > 2 && links);
    });
    this.annotate();
  }

  /** Shows what goes with the values: problems, original values, and whether there is anything to save. */
  annotate() {
    showProblems(this.element, this.general, this.refusal ?? this.opened.problems);
    this.noteChange();
  }

  edited() {
    if (this.refusal && !this.isDirty()) {
      this.refusal = undefined;
      return this.annotate();
    }
    this.noteChange();
    if (this.isInConflict) attempt(this.general, () => this.followFile());
  }

  noteChange() {
    const isDirty = this.isDirty();
    setDraft(this.kind, this.id, isDirty ? { base: this.base, values: this.values } : undefined);
    // Unlike `disabled`, this lets a button keep the focus once it has been pressed.
    this.saveButton.ariaDisabled = String(!isDirty || this.sections.disabled);
    this.revertButton.ariaDisabled = String(!isDirty);
    this.showOriginals();
    this.trial.setFormulas(new Map(formulasIn(fieldsOf(this.kind), this.values, this.behaviors)));
    this.onchange();
  }

  showOriginals() {
    const { original, values: saved } = this.opened;
    for (const note of this.sections.querySelectorAll(".original")) note.remove();
    if (!original) return;
    for (const key of changedKeys(original, saved).filter((key) => !same(original[key], this.values[key]))) {
      const setBack = () => {
        this.values[key] = structuredClone(original[key]);
        this.draw();
        focusIn(rowAt(this.element, [key]));
      };
      const value = h("code", {}, describe(original[key], this.values[key]));
      const undo = button("Set back", setBack, { class: "plain" });
      const note = h("div", { class: "original" }, "Originally ", value, " ", undo);
      rowAt(this.element, [key])?.querySelector(":scope > .help")?.prepend(note);
    }
  }

  async save() {
    if (this.saving) {
      this.saving.mustRepeat = !same(this.saving.sent, this.values);
      return;
    }
    if (!this.element.reportValidity() || !this.isDirty()) return;
    if (this.isInConflict) return focusIn(this.banner);
    const { kind, id, base } = this;
    const sent = structuredClone(this.values);
    const values = Object.fromEntries(changedKeys(base, sent).map((key) => [key, sent[key] ?? null]));
    const saving = { sent, mustRepeat: false };
    this.saving = saving;
    try {
      const [written, saved] = await callAll([
        ["page.save", { kind, id, base, values }],
        ["page.open", { kind, id }],
      ]);
      this.refusal = undefined;
      // Only what was typed since is still an edit.
      this.base = sent;
      this.opened = saved;
      this.noteChange();
      // The form wins only over what this save wrote. A later change on disk can still be a conflict.
      await this.keepEdits(saved.values);
      this.saving = undefined;
      await announce(written);
    } catch (error) {
      this.saving = undefined;
      this.refusal = problemsOf(error);
      const control = showProblems(this.element, this.general, this.refusal);
      control?.focus({ preventScroll: true });
      control?.scrollIntoView({ block: "center" });
      // The file may have changed while the save was under way. If the server is gone, the refusal has said so.
      await this.followFile().catch(problemsOf);
    }
    if (saving.mustRepeat) await this.save();
  }
}

/** @type {(behaviors: Behavior[]) => unknown} */
const settingsIn = (behaviors) => behaviors.map(({ name, settings }) => [name, settings]);

/**
 * @param {string} kind
 * @param {Opened} opened
 * @returns {Fields}
 */
function fieldsFor(kind, { value_record }) {
  const fields = fieldsOf(kind);
  const { Value } = fieldsOf(value_record ?? "");
  return Value
    ? { ...fields, Value: { ...Value, description: Value.description || fields.Value.description } }
    : fields;
}

/** @type {(fields: Fields) => unknown} The fields, with those of each record among them at any depth. */
const withRecords = (fields) =>
  Object.entries(fields).map(([key, field]) => {
    let inner = field;
    for (let next; (next = inner.items ?? inner.additionalProperties);) inner = next;
    return [key, field, withRecords(fieldsOf(inner["x-record"] ?? ""))];
  });

/** @param {Element | undefined} part */
function focusIn(part) {
  const control = part?.querySelector("input, select, textarea, button");
  if (control instanceof HTMLElement) control.focus({ preventScroll: true });
}

/** @param {HTMLElement} section */
function jumpTo(section) {
  section.scrollIntoView();
  focusIn(section);
}
