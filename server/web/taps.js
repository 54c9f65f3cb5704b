// A tap counts only if the player can have seen what it lands on. So a control that has just
// appeared, changed or moved takes none for a moment, and nor does the spot that was just tapped.

const MOMENT_MS = 500;
/** A finger comes down again within this distance, and a control that shifts less is still hit. */
const SLACK_PX = 16;

/** A dialog is one for its backdrop's sake, and a board is one with all its cells. */
const CONTROLS = "button, a, summary, [type=radio], [type=range], [role=grid], dialog, .banner";
/** These are for tapping many times in a row. */
const REPEATING = "[data-repeats], [role=grid]";
/** But here the same spot takes another disc, once the bot has answered or for the other player. */
const RACK = ".board-discs [role=grid]";

/** @typedef {{ meaning: string, box: DOMRect }} Look */

/** @type {WeakMap<Element, number>} */
const changedAt = new WeakMap();

/** @type {{ at: number, x: number, y: number, control: Element | undefined }} */
let lastTap = { at: -MOMENT_MS, x: 0, y: 0, control: undefined };

/** @returns {Map<Element, Look>} */
function looks() {
  const look = (/** @type {Element} */ control) => {
    const name = control.getAttribute("href") ?? control.getAttribute("aria-label");
    const meaning = `${name ?? control.textContent} ${control.matches(":disabled")}`;
    return { meaning, box: control.getBoundingClientRect() };
  };
  return new Map([...document.querySelectorAll(CONTROLS)].map((each) => [each, look(each)]));
}

/** @param {DOMRect} a @param {DOMRect} b */
const hasMoved = (a, b) =>
  [a.left - b.left, a.right - b.right, a.top - b.top, a.bottom - b.bottom].some(
    (shift) => Math.abs(shift) > SLACK_PX,
  );

/** @param {DOMRect} a @param {DOMRect} b */
const overlap = (a, b) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** Draws, and notes which controls that has changed or uncovered. @param {() => void} draw */
export function noteChanges(draw) {
  const before = looks();
  draw();
  const lifted = [...before].filter(([it]) => !it.isConnected && it.matches("dialog, .banner"));
  for (const [control, { meaning, box }] of looks()) {
    const old = before.get(control);
    const isSame = old?.meaning === meaning && !hasMoved(old.box, box);
    if (!isSame || lifted.some(([, cover]) => overlap(cover.box, box)))
      changedAt.set(control, performance.now());
  }
}

/** @param {MouseEvent} tap @param {Element} control */
function isTooSoon({ clientX: x, clientY: y, timeStamp }, control) {
  if (timeStamp - (changedAt.get(control) ?? -MOMENT_MS) < MOMENT_MS) return true;
  const isNear = Math.hypot(x - lastTap.x, y - lastTap.y) <= SLACK_PX;
  const isSame = control === lastTap.control;
  const isEcho =
    isSame && control.matches(REPEATING) ? isNear && control.matches(RACK) : isNear || isSame;
  return isEcho && timeStamp - lastTap.at < MOMENT_MS;
}

/** @param {MouseEvent} event */
function onClick(event) {
  const control = event.target instanceof Element && event.target.closest(CONTROLS);
  // A key's click has no count, and goes to the control that has the focus.
  if (!control || event.detail === 0) return;
  if (isTooSoon(event, control)) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    lastTap = { at: event.timeStamp, x: event.clientX, y: event.clientY, control };
  }
}

/** A slider moves before any click, so one that is touched too soon is put back. */
let held = /** @type {{ slider: HTMLInputElement, value: string } | undefined} */ (undefined);

/** @param {PointerEvent} event */
function onPointerDown(event) {
  const slider = event.target;
  const isSlider = slider instanceof HTMLInputElement && slider.type === "range";
  held = isSlider && isTooSoon(event, slider) ? { slider, value: slider.value } : undefined;
}

/** @param {Event} event */
function onInput(event) {
  if (event.target !== held?.slider || !event.isTrusted) return;
  held.slider.value = held.value;
  event.stopPropagation();
}

addEventListener("click", onClick, true);
addEventListener("pointerdown", onPointerDown, true);
addEventListener("input", onInput, true);
addEventListener("keydown", () => (held = undefined), true);
