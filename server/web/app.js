// What every screen shares: the link, the route and the notice.

import { batched } from "./dom.js";
import { credentials } from "./identity.js";
import { kept } from "./kept.js";
import { Link } from "./link.js";
import { capital, TICTACTOE } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Asker, Request, Welcome } from "./wire.js" */

/**
 * @typedef {object} Screen
 * @property {(id: number) => Child} view
 * @property {(id: number, isBack: boolean) => void} [load]
 *   Asks for what it shows: on arrival, and when it is back after a reload or a lost link.
 * @property {(id: number) => string} [title] One that has a title takes the whole window, for a board.
 * @property {(id: number) => string | undefined} [back] The route that Back leads to, if not its tab's.
 */

const NOTICE_MS = 5000;

export const NO_LINK = "There is no connection just now. Try again when it is back.";

export const app = {
  /** @type {Welcome | undefined} */
  me: undefined,
  notice: "",
  draw: () => {},
};

export const redraw = batched(() => app.draw());

/** The number of the last line of chat that this tab has heard. */
const chat = kept("chat", { heard: /** @type {number | undefined} */ (undefined) });

export const link = new Link(
  () => ({ ...credentials(), legal: true, reloads: true, heard: chat.heard }),
  redraw,
);

link.listen({
  welcome: ({ said }) => (chat.heard ??= said),
  chat: ({ number }) => (chat.heard = number),
});

export const houseRules = () => app.me?.rules ?? TICTACTOE;

/** Whether this is `inarow explore --web`, which has only the analysis board. */
export const isPersonal = location.pathname === "/board";

/** The part of the address after `#`, like `review/12`. */
export function route() {
  const [name, id] = location.hash.slice(1).split("/");
  return { name: isPersonal ? "analysis" : name || "play", id: Number(id) || 0 };
}

/** @param {string} to */
export function go(to) {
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
 * @param {Asker} [asker] Hears the answer or the refusal.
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

/** Sends what the player asked for, or says why not. @param {Request} request @param {Asker} [asker] */
export function ask(request, asker) {
  const sent = send(request, asker);
  if (!sent) notify(NO_LINK);
  return sent;
}
