// One definition's form, with the edits that have not been saved yet.

import { fieldsOf, status } from "../api.js";
import { formulaTester } from "../dice.js";
import { button, fill, form, h, panel, quiet } from "../dom.js";
import { address } from "../format.js";
import { problemsOf } from "../problems.js";
import { askToCreate, askToDelete, edit } from "./dialogs.js";
import { formulasIn } from "./formulas.js";
import { otherFields, rowAt, rowsFor, same, showProblems } from "./form.js";

/** @import {Behavior, Fields, Keys, Problem} from "../types.js" */
/**
 * @typedef {object} Opened What the method `page.open` gives.
 * @property {Keys} values
 * @property {string} version
 * @property {string} file
 * @property {boolean} patch
 * @property {[string, string] | null} part_of
 * @property {Problem[]} problems
 */

export class Sheet {
  /** @type {Keys} */
  draft = {};
  /** @type {Behavior[]} */
  behaviors = [];
  name = "";
  mod = "";
  saving = false;
  heading = h("div", { class: "grow" });
  general = h("div", { role: "alert" });
  conflict = h("div", { role: "alert" });
  sections = h("fieldset", { class: "stack" });
  saveButton = h("button", { class: "primary", title: "Ctrl+S" }, "Save");
  revertButton = button("Revert", () => this.draw(this.opened.values));
  outline = h("nav", { class: "row outline", "aria-label": "Sections" });
  formulaButtons = h("div", { class: "row" });
  tested = "";

  /**
   * @param {string} kind
   * @param {string} id
   * @param {Opened} opened
   */
  constructor(kind, id, opened) {
    this.kind = kind;
    this.id = id;
    this.opened = opened;
    const locked = status.read_only || opened.part_of !== null;
    const forget = () => (this.draft = structuredClone(this.opened.values));
    const buttons = [
      button("Copy", () => askToCreate(kind, this), { disabled: status.read_only }),
      button("Delete", () => askToDelete(this.target(), this.name, forget), { disabled: locked }),
      this.revertButton,
      this.saveButton,
    ];
    const top = h(
      "div",
      { class: "sheet-top" },
      h("div", { class: "row" }, this.heading, buttons),
      this.outline,
      this.conflict,
      this.general,
    );
    this.sections.disabled = locked;
    this.element = form({ class: "sheet" }, () => this.save(), top, this.sections);
    this.tester = formulaTester(() => this.formulas().get(this.tested) ?? "");
    const practice =
      ["ability", "skill"].includes(kind) &&
      h("a", { class: "button", href: address("battle", kind, id) }, "Try in battle");
    this.trial = panel("Try it", this.formulaButtons, this.tester.element, practice);
  }

  target() {
    return { kind: this.kind, id: this.id, version: this.opened.version };
  }

  /** The keys that differ from the file's, with null for one that was emptied. */
  changes() {
    const [{ values }, fields] = [this.opened, fieldsOf(this.kind)];
    const changed = Object.keys({ ...values, ...this.draft }).filter((key) => !same(values[key], this.draft[key]));
    const isEmptied = (/** @type {string} */ key) => same(this.draft[key], fields[key]?.default);
    return Object.fromEntries(changed.map((key) => [key, isEmptied(key) ? null : this.draft[key]]));
  }

  isDirty() {
    return Object.keys(this.changes()).length > 0;
  }

  /**
   * Takes the definition as it now is on disk. Edits that would hide a change to it wait for the user's word.
   * @param {Opened} opened
   * @param {{name: string, mod: string}} about
   * @param {Behavior[]} behaviors
   */
  update(opened, { name, mod }, behaviors) {
    const isDrawn = this.sections.hasChildNodes();
    Object.assign(this, { name, mod, behaviors });
    const owner = opened.part_of && h("a", { href: address("editor", ...opened.part_of) }, opened.part_of.join(" "));
    const where = owner ? ["part of the ", owner] : opened.file;
    const patched = opened.patch && !owner && h("span", { class: "badge" }, "Edits become a patch");
    fill(
      this.heading,
      h("div", { class: "row" }, h("h1", {}, name), patched),
      h("div", { class: "place" }, `#${this.id} · `, where),
    );
    const take = (/** @type {Keys} */ edits) => {
      this.opened = opened;
      this.draw({ ...opened.values, ...edits });
    };
    if (isDrawn && same(opened.values, this.opened.values)) {
      this.opened = opened;
      fill(this.conflict);
      if (!this.isDirty()) showProblems(this.element, this.general, opened.problems);
    } else if (!isDrawn || !this.isDirty()) {
      take({});
    } else if (!this.saving) {
      const choices = [button("Load the file", () => take({})), button("Keep my edits", () => take(this.changes()))];
      fill(
        this.conflict,
        h(
          "div",
          { class: "banner row" },
          h("span", { class: "grow" }, "This changed on disk while you were editing it."),
          choices,
        ),
      );
    }
  }

  /** @param {Keys} values */
  draw(values) {
    const focused = document.activeElement?.closest(".sheet .panel > .fields > *")?.getAttribute("data-step");
    this.draft = structuredClone(values);
    const known = fieldsOf(this.kind);
    const others = otherFields(known, values);
    /** @type {Fields} */
    const fields = { ...known, ...others };
    delete fields.Id;
    const rows = rowsFor(fields, this.draft, { path: [], behaviors: this.behaviors, changed: () => this.changed() });
    /** @type {Map<string, string[]>} */
    const sections = new Map();
    let title = "Basics";
    for (const key of rows.keys()) {
      title = key in others ? "Other keys" : (fields[key]["x-section"] ?? title);
      sections.set(title, [...(sections.get(title) ?? []), key]);
    }
    const panels = [...sections].map(([name, keys]) =>
      panel(
        name,
        h(
          "div",
          { class: "fields" },
          keys.map((key) => rows.get(key)),
        ),
      ),
    );
    const links = [...sections].map(([name, keys], index) => {
      const isUsed = keys.some((key) => !same(values[key] ?? fields[key].default, fields[key].default));
      return button(name, () => jumpTo(panels[index]), {
        class: isUsed ? "plain used" : "plain",
        "aria-label": `Go to ${name}`,
      });
    });
    fill(this.sections, panels);
    fill(this.outline, links.length > 2 && links);
    fill(this.conflict);
    showProblems(this.element, this.general, this.opened.problems);
    this.changed();
    const again = focused && rowAt(this.element, [focused])?.querySelector("input, select, textarea");
    if (again instanceof HTMLElement) again.focus({ preventScroll: true });
  }

  formulas() {
    return new Map(formulasIn(fieldsOf(this.kind), this.draft, this.behaviors));
  }

  changed() {
    this.saveButton.disabled = this.revertButton.disabled = !this.isDirty();
    const canRoll = Object.values(fieldsOf(this.kind)).some((field) => field["x-format"] === "formula");
    const used = [...this.formulas().keys()];
    if (!used.includes(this.tested)) this.tested = used.at(-1) ?? "";
    const buttons = used.map((key, index) =>
      button(
        key,
        () => {
          this.tested = key;
          buttons.forEach((other, at) => (other.ariaPressed = String(at === index)));
          return this.tester.roll();
        },
        { class: "chip", "aria-pressed": key === this.tested },
      ),
    );
    fill(this.formulaButtons, buttons.length === 0 && canRoll ? quiet("It has no formula to roll yet.") : buttons);
    this.tester.element.hidden = used.length === 0;
    this.trial.hidden = !canRoll && used.length === 0 && this.kind !== "skill";
  }

  async save() {
    if (this.saving || !this.isDirty() || !this.element.reportValidity()) return;
    const [values, sent] = [this.changes(), structuredClone(this.draft)];
    this.saving = true;
    try {
      await edit("page.save", { ...this.target(), values }, () => {
        // What was sent is now the file's, so the next update is no conflict.
        this.opened = { ...this.opened, values: sent };
        showProblems(this.element, this.general, []);
        this.changed();
      });
    } catch (error) {
      const control = showProblems(this.element, this.general, problemsOf(error));
      control?.focus({ preventScroll: true });
      control?.scrollIntoView({ block: "center" });
    }
    this.saving = false;
  }
}

/** @param {HTMLElement} section */
function jumpTo(section) {
  section.scrollIntoView();
  /** @type {HTMLElement | null} */ (section.querySelector("input, select, textarea, button"))?.focus({
    preventScroll: true,
  });
}
