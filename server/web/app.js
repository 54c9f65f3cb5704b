// What every screen shares: the link, the route, the dialog and the notice.

import { batched } from "./dom.js";
import { Link } from "./link.js";
import { ownKey, saved } from "./saved.js";
import { capital, TICTACTOE } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Listeners, Request, Welcome } from "./wire.js" */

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
    legal: true,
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

/** A refusal's message as it is shown. @param {string} message */
export const sentence = (message) => `${capital(message).replace(/\.$/, "")}.`;

/**
 * Sends a request if the link is up. A refusal is shown only if the screen that asked still is.
 * @param {Request} request
 * @param {Listeners} [asker] Hears the answer or the refusal.
 */
export function send(request, asker = {}) {
  const screen = route().name;
  return link.send(request, {
    ...asker,
    error(refusal) {
      // The page has asked the coach something else meanwhile, or has begun a game.
      if (refusal.code === "superseded") return;
      if (route().name === screen) notify(sentence(refusal.message));
      asker.error?.(refusal);
    },
  });
}

/** Sends what the player asked for, or says why not. @param {Request} request @param {Listeners} [asker] */
export function ask(request, asker) {
  const sent = send(request, asker);
  if (!sent) notify("There is no connection just now. Try again when it is back.");
  return sent;
}

/** Sends an organiser’s request, and says so once it is done. @param {Request} request @param {string} outcome */
export function order(request, outcome) {
  ask(request, { done: () => notify(outcome) });
  closeDialog();
}

/** @param {string} title @param {() => Child} view */
export const openDialog = (title, view) => update(app, { dialog: { title, view } });

export const closeDialog = () => update(app, { dialog: undefined });
