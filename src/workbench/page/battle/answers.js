// Keeps one gesture from answering two questions. What holds a question is marked `data-answers`.

/** Longer than any system's usual time for a double click. */
const DOUBLE_CLICK_MS = 700;

/** @type {(event: Event) => boolean} */
const isAnswer = ({ target }) => target instanceof Element && target.matches("[data-answers] :not(input)");

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopPropagation();
}

/** The second click of a double click lands on whatever the first one brought up, as does a key that is held. */
export function ignoreRepeatedAnswers() {
  let answeredAt = -Infinity;
  const onclick = (/** @type {MouseEvent} */ event) => {
    if (event.detail > 1 && event.timeStamp - answeredAt < DOUBLE_CLICK_MS) return swallow(event);
    answeredAt = isAnswer(event) ? event.timeStamp : -Infinity;
  };
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.repeat && event.key === "Enter" && isAnswer(event)) swallow(event);
  };
  addEventListener("click", onclick, { capture: true });
  addEventListener("keydown", onkeydown, { capture: true });
}
