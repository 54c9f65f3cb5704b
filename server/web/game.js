// The game at this player's table, as the server's events tell it.

import { app, go, link, notify, route, send } from "./app.js";
import { sideName } from "./board.js";
import { addLine } from "./chat.js";
import { closeDialog } from "./dialog.js";
import { kept } from "./kept.js";
import { save, saved } from "./saved.js";
import { signal } from "./signal.js";
import { after } from "./time.js";
import { BIAS, GOMOKU, rulesText } from "./words.js";

/** @import { Line } from "./chat.js" */
/** @import { BySide, Ending, Hint, Offer, Started, Turn, Verdict } from "./wire.js" */

/** @typedef {{ forfeitsAt?: number, stopsTheClock: boolean }} Absence */

/**
 * @typedef {object} Local
 * @property {number} heard When `left_ms` was true.
 * @property {Line[]} chat
 * @property {{ x?: Absence, o?: Absence }} away
 * @property {Ending} [ending]
 * @property {BySide} [change] Of the ratings.
 * @property {Offer[]} offered By the opponent, as `asked` are by this player.
 * @property {string} [pending] The cell that waits for a confirming tap.
 * @property {boolean} [resigning]
 * @property {Hint & { all?: boolean }} [hint]
 * @property {Verdict & { explained?: boolean, line?: string[] }} [remark]
 *
 * @typedef {Started & Local} TableGame
 */

/** `left` is the last game that the player got up from. @type {{ game?: TableGame, left?: number }} */
export const seat = kept("seat", {});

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
  seat.left = seat.game.game;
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

/** @param {TableGame} game @param {string} text */
const note = (game, text) => addLine(game.chat, { text });

/** @param {Offer[]} offers @param {Offer} what */
export const without = (offers, what) => offers.filter((each) => each !== what);

/** @param {TableGame} game @param {Turn} event */
function advance(game, { turn, left_ms, forbidden, swap2, legal }) {
  const wasMine = isMyTurn();
  Object.assign(game, { turn, left_ms, forbidden, swap2, legal, heard: after(0) });
  Object.assign(game, { offered: [], asked: [] });
  game.pending = game.hint = game.ending = undefined;
  signal(isMyTurn() && !wasMine ? "turn" : "move");
}

/** What only this page knows of a game that it is told of again. @param {TableGame} before @param {Started} now */
function stillTrue(before, now) {
  const { ending, change, resigning, pending, hint, remark, left_ms, ratings } = before;
  const since = now.moves.length - before.moves.length;
  if (before.moves.some((cell, index) => cell !== now.moves[index])) return {};
  // The coach's remark stands until the player's next move.
  const coach = remark && now.moves.length <= remark.ply + 1 && { remark };
  if (since > 0) return { ...coach };
  if (now.legal) return { ...coach, resigning, pending, hint };
  return ending ? { ...coach, ending, change, left_ms, ratings } : { ...coach };
}

/** @param {Started} started */
function sitDown(started) {
  const before = seat.game;
  const wasMine = isMyTurn();
  const isNew = before?.game !== started.game;
  const sameCompany =
    before && [before.x, before.o].every((name) => [started.x, started.o].includes(name));
  /** @type {TableGame} */
  const game = {
    ...started,
    ...(before && !isNew && stillTrue(before, started)),
    heard: after(0),
    chat: sameCompany ? before.chat : [],
    away: {},
    offered: [],
  };
  Object.assign(seat, { game, left: undefined });
  const { you, rules, start, opening } = started;
  if (!sameCompany || before.rules !== rules) note(game, rulesText(rules));
  if (you && rules === GOMOKU && !start && !opening && !saved.toldOfBias) {
    note(game, BIAS);
    save({ toldOfBias: true });
  }
  // A spectator who is carried into a rematch stays on the same screen, under its new number.
  if (!you && route().name === "watch") history.replaceState(null, "", `#watch/${started.game}`);
  if (you && isNew) {
    signal("call");
    closeDialog();
    go("table");
  } else if (isMyTurn() && !wasMine) signal("turn");
}

link.listen({
  welcome({ seated }) {
    const { game } = seat;
    if (!game || (seated && isPlaying())) return;
    if (isPlaying()) {
      notify("Your game is no longer on the server. Start another here.");
      clearTable();
    }
    // If the place was kept, `started` says so next.
    game.vacated = true;
  },

  started(started) {
    // The server may have missed that the player got up, and kept their place.
    const hasLeft = started.you && !started.legal && started.game === seat.left;
    if (!hasLeft) sitDown(started);
    else if (!started.vacated) send({ type: "cancel" });
  },

  moved: atTable((game, event) => {
    const isMine = event.side === game.you;
    const movers = isMine ? "asked" : "offered";
    const drawStands = game[movers].includes("draw");
    game.moves = [...game.moves.slice(0, event.ply - 1), event.cell];
    if (game.swap2) game.opening = game.moves.length;
    if (isMine) game.remark = undefined;
    advance(game, event);
    if (drawStands) game[movers] = ["draw"];
  }),

  chosen: atTable((game, event) => {
    const { by, choice, x, o, you } = event;
    Object.assign(game, { x, o, you });
    if (game.ratings && event.swapped) game.ratings = { x: game.ratings.o, o: game.ratings.x };
    if (event.swapped) game.away = { x: game.away.o, o: game.away.x };
    const what = choice === "add" ? "to add two stones" : sideName(game.rules, choice);
    note(game, `${by === app.me?.name ? "You" : by} chose ${what}.`);
    advance(game, event);
  }),

  undone: atTable((game, event) => {
    if (game.rated) note(game, "A move was taken back, so this game is no longer rated.");
    Object.assign(game, { moves: event.moves, rated: false });
    game.ratings = game.remark = undefined;
    advance(game, event);
  }),

  ended: atTable((game, ending) => {
    if (ending.unrated) game.rated = false;
    if (game.ending) return;
    const side = running(game);
    if (game.left_ms && side) {
      const left = ending.reason === "time" ? 0 : game.left_ms[side] - (after(0) - game.heard);
      game.left_ms = { ...game.left_ms, [side]: left };
    }
    if (game.legal) Object.assign(game, { offered: [], asked: [] });
    Object.assign(game, { ending, away: {}, resigning: false, legal: undefined });
    game.pending = game.hint = game.forbidden = undefined;
    signal("end");
  }),

  aborted: atTable((_, { note }) => {
    notify(`${note ?? "The game was called off."} It counts for nobody.`);
    clearTable();
  }),

  rated: atTable((game, { ratings, change }) => Object.assign(game, { ratings, change })),

  offered: atTable((game, { what }) => {
    game.offered = [...without(game.offered, what), what];
    game.asked = without(game.asked, what);
    signal("turn");
  }),

  declined: atTable((game, { what }) => {
    game.asked = without(game.asked, what);
    const text = { draw: "The draw", undo: "The takeback", rematch: "The rematch" }[what];
    notify(`${text} was declined.`);
  }),

  away: atTable((game, { side, grace_ms, awaited, paused, left_ms }) => {
    const forfeitsAt = paused || game.ending ? undefined : after(grace_ms);
    game.away[side] = { forfeitsAt, stopsTheClock: awaited };
    if (!game.ending) Object.assign(game, { left_ms, heard: after(0) });
  }),
  back: atTable((game, { side, left_ms }) => {
    delete game.away[side];
    if (!game.ending) Object.assign(game, { left_ms, heard: after(0) });
  }),
  chat: atTable((game, line) => line.lobby || addLine(game.chat, line)),
  hint: atTable(
    (game, hint) => hint.ply === game.moves.length + 1 && Object.assign(game, { hint }),
  ),
  remark: atTable((game, { verdict }) => Object.assign(game, { remark: verdict })),
  waiting: clearTable,
});
