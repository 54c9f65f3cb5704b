// Who this browser says it is. A new name or a code is on trial until the server has taken it, so
// that a slip erases nothing.

import { kept } from "./kept.js";
import { save, saved } from "./saved.js";

export const trial = kept("trial", { name: "", code: "" });

/** @param {string} name */
const keyFor = (name) => new Map(saved.carried).get(name.toLowerCase()) ?? saved.key;

/** The fields of a `hello` that prove something. */
export function credentials() {
  const name = trial.name || saved.name;
  const isSame = name === saved.name && !trial.code;
  return {
    name,
    key: keyFor(name),
    token: (isSame && saved.token) || undefined,
    code: trial.code || undefined,
    organiser: saved.organiser || undefined,
  };
}

/** Keeps what has worked. @param {import("./wire.js").Welcome} welcome */
export function endTrial({ token, owns }) {
  const { name: asked, key } = credentials();
  const name = owns ?? asked;
  save({ name, token });
  // A code has given the name to the key that brought it, which may have been another name's.
  if (keyFor(name) !== key)
    save({ carried: [...new Map(saved.carried).set(name.toLowerCase(), key)] });
  Object.assign(trial, { name: "", code: "" });
}
