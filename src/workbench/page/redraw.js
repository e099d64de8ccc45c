// Draws a part of the page again without losing the user's place in it.

const FOCUSABLE = "a, button, input, select, textarea, summary, [tabindex]";

/**
 * Each element that matches, by a name that the same element will have when it is drawn again.
 * @param {HTMLElement} root
 * @param {string} selector
 */
function byName(root, selector) {
  /** @type {Map<string, Element>} */
  const named = new Map();
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const element of root.querySelectorAll(selector)) {
    const label = element.ariaLabel ?? (element.matches("a, button") ? element.textContent : "");
    const path = [element.tagName, label];
    for (let holder = element; holder !== root; holder = holder.parentElement ?? root) {
      path.push(holder.getAttribute("data-key") ?? holder.getAttribute("data-step") ?? "");
    }
    const name = path.filter(Boolean).join("\n");
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    named.set(`${name}\n${count}`, element);
  }
  return named;
}

/**
 * Runs `draw`, and then opens what was open and gives the focus and the caret back. `data-key` tells rows apart.
 * @param {HTMLElement} root
 * @param {() => void} draw
 */
export function redraw(root, draw) {
  const opened = [...byName(root, "details")].filter(([, details]) => details.hasAttribute("open"));
  const active = root.contains(document.activeElement) ? document.activeElement : null;
  const focused = active && [...byName(root, FOCUSABLE)].find(([, element]) => element === active)?.[0];
  const caret = hasCaret(active) ? { start: active.selectionStart, end: active.selectionEnd } : null;

  draw();

  const details = byName(root, "details");
  for (const [name] of opened) details.get(name)?.setAttribute("open", "");
  const again = focused && byName(root, FOCUSABLE).get(focused);
  if (!(again instanceof HTMLElement)) return;
  again.focus({ preventScroll: true });
  if (caret && hasCaret(again)) again.setSelectionRange(caret.start, caret.end);
}

/**
 * @param {Element | null} element
 * @returns {element is HTMLInputElement | HTMLTextAreaElement}
 */
function hasCaret(element) {
  const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  return isField && element.selectionStart !== null;
}
