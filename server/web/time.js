// Times that run down by themselves, between redraws.

import { h } from "./dom.js";

/** @import { BySide, Side } from "./wire.js" */

const LOW_MS = 10_000;

/** @param {number} ms @param {boolean} exact Whether the last seconds show their tenths. */
function written(ms, exact) {
  const left = Math.max(0, ms);
  if (exact && left < LOW_MS) return `0:0${(Math.floor(left / 100) / 10).toFixed(1)}`;
  const seconds = (exact ? Math.floor : Math.ceil)(left / 1000);
  const two = (/** @type {number} */ count) => `${Math.floor(count) % 60}`.padStart(2, "0");
  return seconds < 3600
    ? `${Math.floor(seconds / 60)}:${two(seconds)}`
    : `${Math.floor(seconds / 3600)}:${two(seconds / 60)}:${two(seconds)}`;
}

/** The moment so many milliseconds from now, which a reload leaves true. @param {number} ms */
export const after = (ms) => performance.timeOrigin + performance.now() + ms;

/** @param {number} until */
export const countdown = (until) =>
  h("span.time", { role: "timer", "data-until": until }, written(until - after(0), false));

/**
 * @param {{ left_ms?: BySide, heard: number }} game With the moment at which `left_ms` was true.
 * @param {Side} side
 * @param {boolean} running
 */
export function clock({ left_ms, heard }, side, running) {
  if (!left_ms) return null;
  const until = running && heard + left_ms[side];
  const left = until ? until - after(0) : left_ms[side];
  const props = { role: "timer", "data-until": until, "data-low": left < LOW_MS };
  return h("span.time.clock", { ...props, key: running }, written(left, true));
}

setInterval(() => {
  for (const element of document.querySelectorAll("[data-until]")) {
    const left = Number(element.getAttribute("data-until")) - after(0);
    const text = written(left, element.classList.contains("clock"));
    if (element.firstChild && element.textContent !== text) element.firstChild.nodeValue = text;
    element.toggleAttribute("data-low", left < LOW_MS);
  }
}, 100);
