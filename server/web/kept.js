// What a tab keeps through a reload, so that its screen is as it was.

/** The number changes with the shape of any state, since a reload may bring a new release. */
const ITEM = "inarow-tab-1";

/** @type {Record<string, object>} */
const states = {};

// Where storage is turned off, a reload starts afresh.
try {
  Object.assign(states, JSON.parse(sessionStorage.getItem(ITEM) ?? "{}"));
} catch {}

/**
 * Gives a state the values that it had before the reload, and keeps it from now on.
 * @template {object} State
 * @param {string} name
 * @param {State} state Plain data.
 */
export function kept(name, state) {
  states[name] = Object.assign(state, states[name]);
  return state;
}

const scrolled = kept("scrolled", { y: 0 });

/** How far down the page was, until it is long enough again or the player has moved on. */
let dueY = scrolled.y;

/** Called after each redraw, since a phone may drop a tab without a word. */
export function keepAll() {
  if (dueY) scrollTo(0, dueY);
  if (scrollY >= dueY - 1) dueY = 0;
  scrolled.y = dueY || scrollY;
  try {
    sessionStorage.setItem(ITEM, JSON.stringify(states));
  } catch {}
}

addEventListener("pagehide", keepAll);
for (const type of ["pointerdown", "wheel", "keydown", "hashchange"])
  addEventListener(type, () => (dueY = 0));
