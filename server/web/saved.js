// What the browser keeps between visits.

const ITEM = "inarow";

/** `getRandomValues` is the part of `crypto` that plain HTTP may use. */
const newKey = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");

export const saved = {
  name: "",
  key: newKey(),
  /** Names that have another key than `key`. @type {[string, string][]} */
  carried: [],
  token: "",
  /** The organiser's own key, in a browser that was given it before there were codes. */
  organiser: "",
  sound: true,
  /** Whether the player has been told that freestyle gomoku favours Black. */
  toldOfBias: false,
  /** Those whose chat and challenges this player does not want. @type {string[]} */
  silenced: [],
  /** What each form was last sent with. @type {Record<string, Record<string, string>>} */
  forms: {},
};

// Where storage is turned off, the page works until it is closed.
function load() {
  try {
    Object.assign(saved, JSON.parse(localStorage.getItem(ITEM) ?? "{}"));
  } catch {}
}

/** @param {Partial<typeof saved>} changes */
export function save(changes) {
  // Another tab may have made the key since this one was opened.
  load();
  Object.assign(saved, changes);
  try {
    localStorage.setItem(ITEM, JSON.stringify(saved));
  } catch {}
}

load();
