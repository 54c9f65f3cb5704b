// What every screen shares: the link, the route, the dialog and the notice.

import { batched } from "./dom.js";
import { Link } from "./link.js";
import { ownKey, saved } from "./saved.js";
import { TICTACTOE } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Request, Welcome } from "./wire.js" */

/**
 * @typedef {object} Screen
 * @property {(id: number) => Child} view
 * @property {(id: number) => void} [load] Asks for what it shows: on arrival, and after each welcome.
 * @property {() => string} [title] One that has a title takes the whole window, for a board.
 */

const NOTICE_MS = 5000;

export const app = {
  /** @type {Welcome | undefined} */
  me: undefined,
  /** @type {{ title: string, view: () => Child } | undefined} */
  dialog: undefined,
  notice: "",
  draw: () => {},
};

export const redraw = batched(() => app.draw());

export const link = new Link(
  () => ({
    name: saved.name,
    key: ownKey(),
    token: saved.token || undefined,
    organiser: saved.organiser || undefined,
  }),
  redraw,
);

export const houseRules = () => app.me?.rules ?? TICTACTOE;

/** The part of the address after `#`, like `review/12`. */
export function route() {
  const [name, id] = location.hash.slice(1).split("/");
  return { name: name || "play", id: Number(id) || 0 };
}

/** @param {string} to */
export function go(to) {
  app.dialog = undefined;
  location.hash = to;
  redraw();
}

/** Changes some state, and shows it. @template {object} T @param {T} state @param {Partial<T>} changes */
export function update(state, changes) {
  Object.assign(state, changes);
  redraw();
}

let noticeTimer = 0;

/** @param {string} notice */
export function notify(notice) {
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => update(app, { notice: "" }), NOTICE_MS + 30 * notice.length);
  update(app, { notice });
}

/** Sends what the player asked for, or says why not. @param {Request} request */
export function ask(request) {
  const sent = link.send(request);
  if (!sent) notify("There is no connection just now. Try again when it is back.");
  return sent;
}

/** What to say once the server has done as the organiser asked. */
let awaited = "";

/** Sends an organiser’s request, and says so once it is done. @param {Request} request @param {string} outcome */
export function order(request, outcome) {
  if (ask(request)) awaited = outcome;
  closeDialog();
}

link.listen({
  done() {
    if (awaited) notify(awaited);
    awaited = "";
  },
  error() {
    awaited = "";
  },
});

/** @param {string} title @param {() => Child} view */
export const openDialog = (title, view) => update(app, { dialog: { title, view } });

export const closeDialog = () => update(app, { dialog: undefined });
