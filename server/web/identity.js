// Who this browser says it is. A new name, key or organiser's link is on trial until the server has
// taken it, so that a slip erases nothing.

import { kept } from "./kept.js";
import { save, saved } from "./saved.js";

export const trial = kept("trial", { name: "", key: "", organiser: "" });

/** @param {string} name */
export const keyFor = (name) => new Map(saved.carried).get(name.toLowerCase()) ?? saved.key;

/** The fields of a `hello` that prove something. */
export function credentials() {
  const name = trial.name || saved.name;
  const isSame = name === saved.name && !trial.key;
  return {
    name,
    key: trial.key || keyFor(name),
    token: (isSame && saved.token) || undefined,
    organiser: trial.organiser || saved.organiser || undefined,
  };
}

/** Keeps what has worked. @param {import("./wire.js").Welcome} welcome */
export function endTrial({ token, organiser }) {
  save({ name: trial.name || saved.name, token });
  if (trial.key) {
    const carried = new Map(saved.carried).set(saved.name.toLowerCase(), trial.key);
    save({ carried: [...carried] });
  }
  if (trial.organiser && organiser) save({ organiser: trial.organiser });
  Object.assign(trial, { name: "", key: "", organiser: "" });
}
