// Forms, drawn from the JSON Schema. They change a plain object in place.

import { fieldsOf } from "../api.js";
import { button, fill, h } from "../dom.js";
import { words } from "../format.js";
import { problemView, prose } from "../problems.js";
import { inputFor } from "./inputs.js";
import { same } from "./values.js";

/** @import {Behavior, Field, Fields, Keys, Path, Problem} from "../types.js" */
/**
 * @typedef {object} Place Where a control stands.
 * @property {Path} path
 * @property {Behavior[]} behaviors
 * @property {() => void} changed
 */

let lastId = 0;

/** @type {(place: Place, step: string | number) => Place} */
const within = (place, step) => ({ ...place, path: [...place.path, step] });

/**
 * The keys of an object that its schema lacks, which hosts and scripts may read.
 * @param {Fields} fields
 * @param {Keys} values
 * @returns {Fields}
 */
export function otherFields(fields, values) {
  const others = Object.keys(values).filter((key) => !Object.hasOwn(fields, key) && !key.includes("$"));
  /** @type {Record<string, string>} */
  const types = { number: "number", boolean: "boolean", string: "string" };
  return Object.fromEntries(others.map((key) => [key, { "x-type": types[typeof values[key]] ?? "any" }]));
}

/**
 * A row for each field, by key. A field shows while its switch is on, and is put aside when that goes off.
 * @param {Fields} fields
 * @param {Keys} values
 * @param {Place} place
 */
export function rowsFor(fields, values, place) {
  /** @type {Map<string, HTMLElement>} */
  const rows = new Map();
  /** @type {Map<string, unknown>} */
  const aside = new Map();
  const isOn = (/** @type {string} */ key) =>
    ![false, 0, "", null, []].some((off) => same(values[key] ?? fields[key].default, off));

  /** @param {string} switched */
  function follow(switched) {
    for (const [key, row] of rows) {
      if (fields[key]["x-needs"] !== switched || row.hidden === !isOn(switched)) continue;
      row.hidden = !isOn(switched);
      if (row.hidden) aside.set(key, values[key]);
      values[key] = row.hidden ? fields[key].default : (aside.get(key) ?? values[key]);
      follow(key);
    }
  }

  for (const [key, field] of Object.entries(fields)) {
    const set = (/** @type {unknown} */ value) => {
      values[key] = value ?? field.default;
      follow(key);
      place.changed();
    };
    const row = fieldRow(key, field, controlFor(field, values[key], set, within(place, key)));
    row.hidden =
      field["x-needs"] !== undefined && !isOn(field["x-needs"]) && same(values[key] ?? field.default, field.default);
    rows.set(key, row);
  }
  return rows;
}

/**
 * @param {string} key
 * @param {Field} field
 * @param {HTMLElement} control
 */
export function fieldRow(key, field, control) {
  const label = words(key);
  lastId += 1;
  const id = `field-${lastId}`;
  control.id = id;
  control.setAttribute("aria-describedby", `${id}-help`);
  if (control.matches("div")) Object.assign(control, { role: "group", ariaLabel: label });
  const isWide = ["map", "record", "any"].includes(field["x-type"]) || field.items?.["x-type"] === "record";
  return h(
    "div",
    { class: `field${isWide ? " wide" : ""}`, "data-type": field["x-type"], "data-step": key },
    h("label", { for: id }, label),
    control,
    h(
      "div",
      { id: `${id}-help`, class: "help" },
      h("div", { class: "problems" }),
      h("small", {}, prose(field.description ?? "")),
    ),
  );
}

/**
 * @param {Field} field
 * @param {any} value
 * @param {(value: any) => void} set
 * @param {Place} place
 * @returns {HTMLElement}
 */
function controlFor(field, value, set, place) {
  if (field.items) return listControl(field.items, value ?? [], set, place);
  if (field.additionalProperties)
    return mapControl(field.additionalProperties, field.propertyNames, value ?? {}, set, place);
  if (field["x-record"]) return recordControl(field["x-record"], value ?? {}, set, place);
  return inputFor(field, value, set, place.path);
}

/** @type {(fields: Fields) => string | undefined} */
const namerOf = (fields) =>
  Object.keys(fields).find((key) => fields[key]["x-format"] === "behavior" && fields[key]["x-required"]);

/**
 * A record that must name a behaviour also takes that behaviour's settings.
 * @param {Fields} fields
 * @param {Keys} values
 * @param {Behavior[]} behaviors
 */
export function settingsOf(fields, values, behaviors) {
  const namer = namerOf(fields);
  return behaviors.findLast((known) => namer && known.name === values[namer])?.settings;
}

/**
 * @param {string} name
 * @param {Keys} original
 * @param {(value: Keys) => void} set
 * @param {Place} place
 */
function recordControl(name, original, set, place) {
  const values = { ...original };
  const own = fieldsOf(name);
  const element = h("div", { class: "fields" });
  const namer = namerOf(own);
  const settings = () => settingsOf(own, values, place.behaviors);
  let shown = settings();

  function changed() {
    const next = settings();
    if (next && next !== shown) {
      for (const key of Object.keys(shown ?? {})) {
        if (!(key in next)) delete values[key];
      }
      shown = next;
      draw();
      element.querySelector("input")?.focus();
    }
    set(values);
  }

  function draw() {
    const spelt = Object.entries(shown ?? {}).map(([key, field]) => [
      field["x-aliases"]?.find((alias) => alias in values) ?? key,
      field,
    ]);
    const known = { ...(namer && { [namer]: own[namer] }), ...Object.fromEntries(spelt), ...own };
    fill(element, [...rowsFor({ ...known, ...otherFields(known, values) }, values, { ...place, changed }).values()]);
  }

  draw();
  return element;
}

/**
 * Rows that can be added and removed.
 * @template T
 * @param {T[]} entries
 * @param {Place} place
 * @param {{blank: () => T, draw: (index: number) => HTMLElement[], step: (index: number) => string | number,
 *   changed: () => void}} kind
 */
function entriesControl(entries, place, { blank, draw, step, changed }) {
  const list = h("div", { class: "entries" });
  const name = words(String(place.path.at(-1)));
  const add = button(
    "+ Add",
    () => {
      entries.push(blank());
      drawEntries();
      changed();
      /** @type {HTMLElement | null | undefined} */ (list.lastElementChild?.querySelector("input, select"))?.focus();
    },
    { class: "chip", "aria-label": `Add to ${name}` },
  );

  /** @param {number} index */
  function entry(index) {
    const remove = () => {
      entries.splice(index, 1);
      drawEntries();
      changed();
      add.focus();
    };
    const parts = draw(index);
    for (const part of parts.filter((part) => !part.matches("div"))) part.ariaLabel ??= `${name} ${index + 1}`;
    return h(
      "div",
      { class: "entry", "data-step": step(index) },
      parts,
      button("✕", remove, { class: "plain", "aria-label": `Remove ${name} ${index + 1}` }),
      h("div", { class: "problems" }),
    );
  }

  const drawEntries = () =>
    fill(
      list,
      entries.map((_, index) => entry(index)),
    );
  drawEntries();
  return h("div", {}, list, add);
}

/**
 * @param {Field} item
 * @param {any[]} original
 * @param {(value: any[]) => void} set
 * @param {Place} place
 */
function listControl(item, original, set, place) {
  const items = [...original];
  const changed = () => set(items.filter((value) => value !== undefined));
  const setAt = (/** @type {number} */ index) => (/** @type {unknown} */ value) => {
    items[index] = value;
    changed();
  };
  return entriesControl(items, place, {
    blank: () => (item["x-record"] ? {} : undefined),
    draw: (index) => [controlFor(item, items[index], setAt(index), within(place, index))],
    step: (index) => index,
    changed,
  });
}

/**
 * @param {Field} item
 * @param {Field | undefined} key What the names are, if they are not free.
 * @param {Keys} original
 * @param {(value: Keys) => void} set
 * @param {Place} place
 */
function mapControl(item, key, original, set, place) {
  const rows = Object.entries(original).map(([name, value]) => ({ name, value }));
  const repeated = h("div", { role: "alert" });

  /** While two rows have one name, the form cannot be sent, and neither row overwrites the other. */
  function changed() {
    const names = rows.map(({ name }) => name);
    const twice = names.find((name, index) => name && names.indexOf(name) < index);
    const message = twice ? `there are two rows named ${twice}` : "";
    for (const [index, input] of entries.querySelectorAll(":scope > .entries > .entry > .key").entries()) {
      /** @type {HTMLInputElement} */ (input).setCustomValidity(
        index === names.lastIndexOf(twice ?? "") ? message : "",
      );
    }
    fill(repeated, twice && problemView({ severity: "error", message, hint: "rename or remove one" }));
    if (!twice) set(Object.fromEntries(rows.filter(({ name }) => name).map(({ name, value }) => [name, value])));
  }

  /** @param {number} index */
  function draw(index) {
    const row = rows[index];
    const setter = (/** @type {"name" | "value"} */ part) => (/** @type {any} */ value) => {
      row[part] = value ?? "";
      changed();
    };
    const name = inputFor(key ?? { "x-type": "string" }, row.name, setter("name"), []);
    name.ariaLabel = "Name";
    name.classList.add("key");
    return [name, controlFor(item, row.value, setter("value"), within(place, row.name))];
  }

  /** @type {Keys} */
  const blanks = { record: {}, map: {}, list: [], boolean: false, string: "", choice: "" };
  const blank = () => ({ name: "", value: structuredClone(blanks[item["x-type"]] ?? 0) });
  const entries = entriesControl(rows, place, { blank, draw, step: (index) => rows[index].name, changed });
  entries.prepend(repeated);
  return entries;
}

/**
 * Shows each problem beside its field, or else in `general`, and gives the first control that is at fault.
 * @param {HTMLElement} form
 * @param {HTMLElement} general
 * @param {Problem[]} problems
 */
export function showProblems(form, general, problems) {
  for (const place of [general, ...form.querySelectorAll(".problems")]) fill(place);
  for (const control of form.querySelectorAll("[aria-invalid]")) control.removeAttribute("aria-invalid");
  /** @type {HTMLElement | null | undefined} */
  let first;
  for (const problem of problems) {
    const row = rowAt(form, problem.field ?? []);
    const place = row?.querySelector(":scope > .problems, :scope > .help > .problems") ?? general;
    place.append(problemView(row ? { ...problem, file: null } : problem));
    if (problem.severity !== "error") continue;
    row?.querySelector(":scope > :is(input, select, textarea)")?.setAttribute("aria-invalid", "true");
    first ??= row?.querySelector("input, select, textarea");
  }
  return first;
}

/**
 * The row that a path leads to, or the nearest above it that is shown.
 * @param {HTMLElement} form
 * @param {Path} path
 */
export function rowAt(form, path) {
  /** @type {Element | undefined} */
  let row;
  for (const step of path) {
    const holder = row;
    const all = [...(holder ?? form).querySelectorAll("[data-step]:not([hidden])")];
    const inside = all.filter((inner) => (inner.parentElement?.closest("[data-step]") ?? undefined) === holder);
    const next =
      typeof step === "number" ? inside.at(step) : inside.find((inner) => inner.getAttribute("data-step") === step);
    if (!next) break;
    row = next;
  }
  return row;
}
