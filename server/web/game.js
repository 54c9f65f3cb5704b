// The game at this player's table, as the server's events tell it.

import { app, go, link, notify, route, send } from "./app.js";
import { sideName } from "./board.js";
import { ChatLog } from "./chat.js";
import { save, saved } from "./saved.js";
import { signal } from "./signal.js";
import { after } from "./time.js";
import { BIAS, GOMOKU, rulesText } from "./words.js";

/** @import { BySide, Ending, Hint, Offer, Started, Turn, Verdict } from "./wire.js" */

/** @typedef {{ forfeitsAt: number, stopsTheClock: boolean }} Absence */

/**
 * @typedef {object} Local
 * @property {number} heard When `left_ms` was true.
 * @property {ChatLog} chat
 * @property {{ x?: Absence, o?: Absence }} away
 * @property {Ending} [ending]
 * @property {BySide} [change] Of the ratings.
 * @property {Offer} [offered] By the opponent.
 * @property {Offer} [asked] By this player.
 * @property {string} [pending] The cell that waits for a confirming tap.
 * @property {boolean} [resigning]
 * @property {boolean} [vacated] Whether the server has let go of this finished table.
 * @property {Hint & { all?: boolean }} [hint]
 * @property {Verdict & { explained?: boolean, line?: string[] }} [remark]
 *
 * @typedef {Started & Local} TableGame
 */

/** @type {{ game?: TableGame }} */
export const seat = {};

/** Who must act. In swap2 that is not the colour of the next stone. @param {TableGame} game */
export const actor = (game) => game.legal?.side;

/** Whose clock runs. @param {TableGame} game */
export function running(game) {
  const side = actor(game);
  return side && game.away[side]?.stopsTheClock ? undefined : side;
}

export const isPlaying = () => Boolean(seat.game?.you && !seat.game.ending);

export const isMyTurn = () => Boolean(seat.game?.you && actor(seat.game) === seat.game.you);

/** Gets up from a table that is watched or finished. */
export function leaveTable() {
  if (!seat.game || isPlaying()) return;
  if (!seat.game.vacated) send({ type: "cancel" });
  seat.game = undefined;
}

export function clearTable() {
  seat.game = undefined;
  if (["table", "watch"].includes(route().name)) go("play");
}

/**
 * A listener that acts only on news of the game at this table.
 * @template {object} Event
 * @param {(game: TableGame, event: Event) => void} act
 * @returns {(event: Event) => void}
 */
const atTable = (act) => (event) => {
  if (seat.game && (!("game" in event) || event.game === seat.game.game)) act(seat.game, event);
};

/** @param {TableGame} game @param {Turn} event */
function advance(game, { turn, left_ms, forbidden, swap2, legal }) {
  const wasMine = isMyTurn();
  Object.assign(game, { turn, left_ms, forbidden, swap2, legal, heard: after(0) });
  game.pending = game.offered = game.asked = game.hint = game.ending = undefined;
  signal(isMyTurn() && !wasMine ? "turn" : "move");
}

link.listen({
  welcome({ seated }) {
    const { game } = seat;
    if (!game || seated) return;
    if (isPlaying()) notify("Your game is no longer on the server. Start another here.");
    if (isPlaying()) clearTable();
    else if (game.ending) game.vacated = true;
    else seat.game = undefined;
  },

  started(started) {
    const before = seat.game;
    const isNew = before?.game !== started.game;
    const sameCompany =
      before && [before.x, before.o].every((name) => [started.x, started.o].includes(name));
    const chat = sameCompany ? before.chat : new ChatLog();
    if (!sameCompany || before.rules !== started.rules) chat.note(rulesText(started.rules));
    const { you, rules, start, opening } = started;
    if (you && rules === GOMOKU && !start && !opening && !saved.toldOfBias) {
      chat.note(BIAS);
      save({ toldOfBias: true });
    }
    seat.game = { ...started, heard: after(0), chat, away: {} };
    if (isNew && you) signal("call");
    // A spectator who is carried into a rematch stays on the same screen, under its new number.
    if (!you && route().name === "watch") history.replaceState(null, "", `#watch/${started.game}`);
    if (you && isNew) go("table");
  },

  moved: atTable((game, event) => {
    game.moves = [...game.moves.slice(0, event.ply - 1), event.cell];
    if (game.swap2) game.opening = game.moves.length;
    if (event.side === game.you) game.remark = undefined;
    advance(game, event);
  }),

  chosen: atTable((game, event) => {
    const { by, choice, x, o, you } = event;
    Object.assign(game, { x, o, you });
    if (game.ratings && event.swapped) game.ratings = { x: game.ratings.o, o: game.ratings.x };
    if (event.swapped) game.away = { x: game.away.o, o: game.away.x };
    const what = choice === "add" ? "to add two stones" : sideName(game.rules, choice);
    game.chat.note(`${by === app.me?.name ? "You" : by} chose ${what}.`);
    advance(game, event);
  }),

  undone: atTable((game, event) => {
    if (game.rated) game.chat.note("A move was taken back, so this game is no longer rated.");
    Object.assign(game, { moves: event.moves, rated: false, remark: undefined });
    advance(game, event);
  }),

  ended: atTable((game, ending) => {
    const side = running(game);
    if (game.left_ms && side) {
      const left = ending.reason === "time" ? 0 : game.left_ms[side] - (after(0) - game.heard);
      game.left_ms = { ...game.left_ms, [side]: left };
    }
    Object.assign(game, { ending, away: {}, resigning: false, legal: undefined });
    game.pending = game.offered = game.asked = game.hint = game.forbidden = undefined;
    signal("end");
  }),

  aborted: atTable((_, { note }) => {
    notify(`${note ?? "The game was called off."} It counts for nobody.`);
    clearTable();
  }),

  rated: atTable((game, { ratings, change }) => Object.assign(game, { ratings, change })),

  offered: atTable((game, { what }) => {
    game.offered = what;
    signal("turn");
  }),

  declined: atTable((game, { what }) => {
    game.asked = undefined;
    const text = { draw: "The draw", undo: "The takeback", rematch: "The rematch" }[what];
    notify(`${text} was declined.`);
  }),

  away: atTable((game, { side, grace_ms, awaited }) => {
    game.away[side] = { forfeitsAt: after(grace_ms), stopsTheClock: awaited };
  }),
  back: atTable((game, { side }) => {
    if (actor(game) === side && !running(game)) game.heard = after(0);
    delete game.away[side];
  }),
  chat: atTable((game, line) => line.lobby || game.chat.add(line)),
  hint: atTable(
    (game, hint) => hint.ply === game.moves.length + 1 && Object.assign(game, { hint }),
  ),
  remark: atTable((game, { verdict }) => Object.assign(game, { remark: verdict })),
  waiting: clearTable,
});
