// A list or grid of any length. It draws only as far as it has been scrolled, and the arrow keys move in it.

import { fill, h } from "./dom.js";

const BATCH = 40;

/**
 * @template T
 * @param {object} options
 * @param {string} options.label
 * @param {string} options.className
 * @param {(item: T) => string} options.idOf
 * @param {(item: T) => HTMLElement} options.draw
 * @param {(id: string) => void} options.onselect
 */
export function listbox({ label, className, idOf, draw, onselect }) {
  /** @type {T[]} */
  let items = [];
  /** @type {HTMLElement[]} */
  let drawn = [];
  let selected = "";
  /** @type {HTMLElement | undefined} */
  let tabStop;
  const box = h("div", { class: className, role: "listbox", "aria-label": label, onkeydown });
  const end = h("div", { class: "list-end" });
  const element = h("div", { class: "scroll", tabindex: -1 }, box, end);
  const nearEnd = new IntersectionObserver(
    (seen) => seen.some((entry) => entry.isIntersecting) && drawTo(drawn.length + BATCH),
    {
      root: element,
      rootMargin: "600px",
    },
  );

  /** @param {number} length */
  function drawTo(length) {
    for (const item of items.slice(drawn.length, length)) {
      const option = draw(item);
      Object.assign(option, { role: "option", tabIndex: -1, ariaSelected: "false" });
      option.addEventListener("click", () => onselect(idOf(item)));
      drawn.push(box.appendChild(option));
    }
    mark();
    nearEnd.disconnect();
    if (drawn.length < items.length) nearEnd.observe(end);
  }

  function mark() {
    const at = drawn.findIndex((_, index) => idOf(items[index]) === selected);
    if (tabStop) Object.assign(tabStop, { tabIndex: -1, ariaSelected: "false" });
    tabStop = drawn[Math.max(at, 0)];
    if (tabStop) Object.assign(tabStop, { tabIndex: 0, ariaSelected: String(at >= 0) });
    return drawn[at];
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const at = drawn.findIndex((option) => option === event.target);
    const columns = getComputedStyle(box).gridTemplateColumns.split(" ").length;
    /** @type {Record<string, number>} */
    const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns, Home: -at, Enter: 0, " ": 0 };
    const step = event.key === "End" ? drawn.length - 1 - at : steps[event.key];
    if (step === undefined || at < 0 || event.altKey) return;
    event.preventDefault();
    const next = Math.max(0, Math.min(items.length - 1, at + step));
    drawTo(next + 1);
    drawn[next].focus();
    onselect(idOf(items[next]));
  }

  return {
    element,
    /**
     * @param {T[]} next
     * @param {boolean} keepPlace
     */
    setItems(next, keepPlace) {
      const [length, top, hadFocus] = [drawn.length, element.scrollTop, box.contains(document.activeElement)];
      [items, drawn] = [next, []];
      fill(box);
      drawTo(keepPlace ? Math.max(length, BATCH) : BATCH);
      element.scrollTop = keepPlace ? top : 0;
      if (hadFocus) mark()?.focus({ preventScroll: true });
    },
    /** @param {string} id */
    select(id) {
      const moved = id !== selected;
      selected = id;
      if (moved) drawTo(items.findIndex((item) => idOf(item) === id) + 1);
      const option = mark();
      if (moved) option?.scrollIntoView({ block: "nearest" });
    },
  };
}
