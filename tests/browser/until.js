// Waiting for what a browser tells only when it is asked.

import { setTimeout as pause } from "node:timers/promises";
import { PATIENCE_MS } from "./programs.js";

const POLL_MS = 25;

/** The first truthy answer, or nothing if none comes in time. */
export async function within(ms, ask) {
  for (const end = Date.now() + ms; Date.now() < end; await pause(POLL_MS)) {
    const answer = await ask();
    if (answer) return answer;
  }
}

/** The first truthy answer. */
export async function until(wanted, ask) {
  const answer = await within(PATIENCE_MS, ask);
  if (!answer) throw new Error(`waited in vain for ${wanted}`);
  return answer;
}
