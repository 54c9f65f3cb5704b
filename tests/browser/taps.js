// Taps that count. The page swallows one that comes too soon, and a person then taps again.

import { setTimeout as pause } from "node:timers/promises";
import { until, within } from "./until.js";

/** As long as the page's guard lasts, so that one more try is enough. */
const RETRY_MS = 500;
/** A tap makes no click at all if its control is redrawn or disabled under the finger. */
const CLICK_MS = 3000;

/** Runs in the page. The guard is on `window`, so only a click that it lets by reaches `document`. */
function watchClicks() {
  if (!window.clicks) {
    const made = ({ isTrusted }) => {
      if (isTrusted) window.clicks.made += 1;
    };
    const taken = ({ isTrusted, clientX: x, clientY: y, timeStamp: at }) => {
      if (isTrusted) window.clicks.taken ??= { x, y, at };
    };
    addEventListener("click", made, true);
    document.addEventListener("click", taken, true);
  }
  window.clicks = { made: 0 };
}

/** A document with no count is one that the click has led to. */
const clicks = (page) => page.evaluate(() => window.clicks ?? { taken: {} });

/** Taps once, and waits for the click, which comes a little after a finger lifts. */
async function tapAndSee(page, tap, before) {
  await tap();
  const after = await within(CLICK_MS, async () => {
    const now = await clicks(page);
    return (now.taken || now.made > before.made) && now;
  });
  return after?.taken;
}

/** Runs in the page. Gives every touch and click this time, or with none its own again. */
function dateEvents(moment) {
  if (moment === undefined) delete UIEvent.prototype.timeStamp;
  else Object.defineProperty(UIEvent.prototype, "timeStamp", { value: moment, configurable: true });
}

/**
 * Taps once, as if at a moment of the page's clock, which a busy machine could not hit.
 * Gives the point of the click, if the page took it.
 */
export async function tapDated(page, moment, tap) {
  await page.evaluate(watchClicks);
  await page.evaluate(dateEvents, moment);
  const taken = await tapAndSee(page, tap, { made: 0 });
  await page.evaluate(dateEvents);
  return taken;
}

/** Taps until the page takes a click, and gives its point. */
export async function tapUntilTaken(page, tap) {
  await page.evaluate(watchClicks);
  return until("the page to take a tap", async () => {
    const before = await clicks(page);
    return before.taken ?? (await tapAndSee(page, tap, before)) ?? pause(RETRY_MS);
  });
}
