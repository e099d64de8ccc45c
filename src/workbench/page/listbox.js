// A list or grid of any length, whose rows are all as high. It draws only what is in view, and the arrow keys move in it.

import { h } from "./dom.js";

/** Rows drawn beyond each edge, so that scrolling shows no gap. */
const SPARE_ROWS = 2;

/**
 * @template T
 * @param {object} options
 * @param {string} options.label
 * @param {string} options.className
 * @param {(item: T) => string} options.idOf
 * @param {(item: T) => unknown} options.looksOf What its drawing depends on. It is drawn again when that changes.
 * @param {(item: T) => HTMLElement} options.draw
 * @param {(id: string) => void} options.onselect
 * @param {() => void} [options.onpick] Follows `onselect` for a click, Enter or Space, and not for the arrow keys.
 */
export function listbox({ label, className, idOf, looksOf, draw, onselect, onpick }) {
  /** @type {T[]} */
  let items = [];
  /** @type {Map<string, {option: HTMLElement, looks: string}>} */
  let drawn = new Map();
  let selected = "";
  /** Whether the selected item is still to be scrolled to, as it cannot be while the list is hidden. */
  let mustReveal = false;
  const box = h("div", { class: className, role: "listbox", "aria-label": label });
  const track = h("div", { class: "track" }, box);
  const element = h("div", { class: "scroll", tabindex: -1, onscroll: render, onkeydown }, track);
  new ResizeObserver(() => requestAnimationFrame(render)).observe(element);

  const indexOf = (/** @type {string | undefined} */ id) => items.findIndex((item) => idOf(item) === id);
  const focusedId = () => [...drawn].find(([, { option }]) => option === document.activeElement)?.[0];

  function measure() {
    if (drawn.size === 0) drawRange(0, 1);
    const style = getComputedStyle(box);
    const gap = parseFloat(style.rowGap) || 0;
    return {
      columns: style.gridTemplateColumns.split(" ").length,
      rowHeight: (box.firstElementChild?.getBoundingClientRect().height || 1) + gap,
      padding: parseFloat(style.paddingTop) + parseFloat(style.paddingBottom) - gap,
    };
  }

  function render() {
    if (element.clientWidth === 0) return;
    const focused = focusedId();
    const { columns, rowHeight, padding } = measure();
    track.style.height = `${Math.ceil(items.length / columns) * rowHeight + padding}px`;
    if (mustReveal) reveal(Math.floor(indexOf(selected) / columns) * rowHeight, rowHeight + padding);
    const firstRow = Math.max(0, Math.floor(element.scrollTop / rowHeight) - SPARE_ROWS);
    const endRow = Math.ceil((element.scrollTop + element.clientHeight) / rowHeight) + SPARE_ROWS;
    box.style.top = `${firstRow * rowHeight}px`;
    drawRange(firstRow * columns, endRow * columns);
    // With its item out of view, the list itself keeps the keyboard.
    if (focused !== undefined) (drawn.get(focused)?.option ?? element).focus({ preventScroll: true });
  }

  /**
   * @param {number} top
   * @param {number} height
   */
  function reveal(top, height) {
    mustReveal = false;
    if (top < 0) return;
    element.scrollTop = Math.min(top, Math.max(element.scrollTop, top + height - element.clientHeight));
  }

  /**
   * @param {number} start
   * @param {number} end
   */
  function drawRange(start, end) {
    const before = drawn;
    drawn = new Map();
    for (const item of items.slice(start, end)) {
      const looks = JSON.stringify(looksOf(item));
      const kept = before.get(idOf(item));
      drawn.set(idOf(item), kept?.looks === looks ? kept : { option: newOption(item), looks });
    }
    for (const [id, { option }] of before) {
      if (drawn.get(id)?.option !== option) option.remove();
    }
    const tabStop = drawn.has(selected) ? selected : [...drawn.keys()][0];
    for (const [position, [id, { option }]] of [...drawn].entries()) {
      if (box.children[position] !== option) box.insertBefore(option, box.children[position] ?? null);
      option.tabIndex = id === tabStop ? 0 : -1;
      option.ariaSelected = String(id === selected);
      option.ariaPosInSet = String(start + position + 1);
      option.ariaSetSize = String(items.length);
    }
  }

  /** @param {T} item */
  function newOption(item) {
    const option = draw(item);
    option.role = "option";
    option.addEventListener("click", () => {
      onselect(idOf(item));
      onpick?.();
    });
    return option;
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (items.length === 0 || event.altKey) return;
    const { columns, rowHeight } = measure();
    const page = columns * Math.max(1, Math.floor(element.clientHeight / rowHeight));
    /** @type {Record<string, number>} */
    const steps = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -columns,
      ArrowDown: columns,
      PageUp: -page,
      PageDown: page,
      Home: -Infinity,
      End: Infinity,
      Enter: 0,
      " ": 0,
    };
    const step = steps[event.key];
    if (step === undefined) return;
    event.preventDefault();
    const next = Math.max(0, Math.min(items.length - 1, indexOf(focusedId() ?? selected) + step));
    selected = idOf(items[next]);
    mustReveal = true;
    render();
    drawn.get(selected)?.option.focus({ preventScroll: true });
    onselect(selected);
    if (step === 0) onpick?.();
  }

  return {
    element,
    /** Draws again the items whose looks have changed. */
    render,
    /**
     * @param {T[]} next
     * @param {{keepPlace: boolean}} options
     */
    setItems(next, { keepPlace }) {
      items = next;
      if (!keepPlace) element.scrollTop = 0;
      render();
    },
    /** @param {string} id */
    select(id) {
      mustReveal ||= id !== selected;
      selected = id;
      render();
    },
  };
}
