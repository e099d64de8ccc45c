// Builds elements. A string is always a text node, so nothing from a mod can become markup.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[] | (Leaf | Leaf[])[]} Child */
/** @typedef {Record<string, any>} Attributes `on…` adds a listener, and `--…` sets a CSS variable. */

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else if (name.startsWith("aria-")) element.setAttribute(name, String(value));
    else if (value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Replaces an element's content.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  const content = document.createDocumentFragment();
  for (const child of children.flat(2)) {
    if (child || child === 0) content.append(child instanceof Node ? child : String(child));
  }
  element.replaceChildren(content);
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {Child} label
 * @param {() => unknown} onclick
 * @param {Attributes} [attributes]
 */
export function button(label, onclick, attributes = {}) {
  return h("button", { type: "button", onclick: () => onclick(), ...attributes }, label);
}

/**
 * @param {string} label
 * @param {Child} control
 */
export function labelled(label, control) {
  return h("label", { class: "labelled" }, h("span", {}, label), control);
}

/**
 * Gives a select its options, and keeps the choice if it is still among them.
 * @param {HTMLSelectElement} select
 * @param {string[][]} options Each a value and its label.
 * @param {string} [chosen]
 */
export function setOptions(select, options, chosen = select.value) {
  const option = (/** @type {string[]} */ [value, label]) =>
    h("option", { value, selected: value === chosen }, label ?? value);
  fill(select, options.map(option));
  return select;
}

/**
 * A row of buttons of which one is pressed.
 * @param {string} label
 * @param {string[][]} options Each a value and its label.
 * @param {string} chosen
 * @param {(value: string) => unknown} onchoose
 */
export function segments(label, options, chosen, onchoose) {
  const buttons = options.map(([value, text], index) => {
    const choose = () => {
      for (const [at, other] of buttons.entries()) other.ariaPressed = String(at === index);
      return onchoose(value);
    };
    return button(text, choose, { "aria-pressed": value === chosen, "data-value": value });
  });
  return h("div", { class: "segments", role: "group", "aria-label": label }, buttons);
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function panel(title, ...children) {
  return h("section", { class: "panel", "aria-label": title }, h("h2", {}, title), ...children);
}

/**
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export function table(headings, rows) {
  const row = (/** @type {"th" | "td"} */ tag, /** @type {Child[]} */ cells) =>
    h(
      "tr",
      {},
      cells.map((cell) => h(tag, {}, cell)),
    );
  return h(
    "table",
    {},
    h("thead", {}, row("th", headings)),
    h(
      "tbody",
      {},
      rows.map((cells) => row("td", cells)),
    ),
  );
}

/** @param {Child[]} children */
export function quiet(...children) {
  return h("p", { class: "quiet" }, ...children);
}

/**
 * A big number over its label.
 * @param {string} label
 * @param {Child} value
 * @param {Child} [note]
 */
export function figure(label, value, note) {
  return h("div", { class: "figure" }, h("span", {}, label), h("strong", {}, value), note && h("small", {}, note));
}

/** @param {string} text */
export function toast(text) {
  const note = h("div", { class: "toast" }, text);
  byId("toasts").append(note);
  setTimeout(() => note.remove(), 5000);
}

/**
 * A form that is sent by script.
 * @param {Attributes} attributes
 * @param {() => unknown} submit
 * @param {Child[]} children
 */
export function form(attributes, submit, ...children) {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    submit();
  };
  return h("form", { ...attributes, onsubmit }, ...children);
}
