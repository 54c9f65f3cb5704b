// Two people who take turns at this device. The tab keeps their moves, and the server referees them.

import { ask, go, update } from "./app.js";
import { Board, parseRules, sideAfter, sideName } from "./board.js";
import { h } from "./dom.js";
import { kept } from "./kept.js";
import { rulesDialog } from "./setup.js";
import { signal } from "./signal.js";
import { confirmation, needsSecondTap, stage } from "./stage.js";
import { button, empty, linkButton, stone } from "./widgets.js";
import { dotted, rulesName, rulesText } from "./words.js";

/** @import { Screen } from "./app.js" */
/** @import { Prompt } from "./stage.js" */
/** @import { Analysis, Asker, Request, Side } from "./wire.js" */

/** @typedef {Analysis & { rules: string }} SharedGame */

/** `pending` is the cell that waits for a confirming tap. @type {{ game?: SharedGame, pending?: string }} */
export const shared = kept("together", {});

/** The request whose answer counts. Of two that cross, that is the later. @type {Request | undefined} */
let latest;

/**
 * The arguments that put these moves on the board, if they are legal. Nothing changes until the
 * answer, so a lost link or a reload leaves the board as both have seen it.
 * @param {string} rules @param {string[]} moves @returns {[Request, Asker]}
 */
function refereed(rules, moves) {
  const request = { type: "referee", rules, moves };
  latest = request;
  const analysis = (/** @type {Analysis} */ ruling) => {
    if (latest !== request) return;
    update(shared, { game: { ...ruling, rules }, pending: undefined });
    signal(ruling.result ? "end" : "move");
  };
  return [request, { analysis, error: () => update(shared, { pending: undefined }) }];
}

/** @param {SharedGame} game @param {string} cell */
const play = ({ rules, moves }, cell) => ask(...refereed(rules, [...moves, cell]));

const board = new Board((cell, unsure) => {
  const { game, pending } = shared;
  if (!game || game.result || game.moves.includes(cell)) return;
  if (needsSecondTap(cell, unsure, { pending, legal: game.legal }))
    update(shared, { pending: cell });
  else play(game, cell);
});

export const isUnderWay = () => Boolean(shared.game?.moves.length && !shared.game.result);

/** The arguments that begin a game and show it. @param {string} rules @returns {[Request, Asker]} */
export function begin(rules) {
  const [request, asker] = refereed(rules, []);
  return [request, { ...asker, granted: () => go("together") }];
}

const setUp = rulesDialog("together", {
  title: "Two at this device",
  verb: () => (isUnderWay() ? "Give up and start" : "Start"),
  request: begin,
});

/** @param {SharedGame} game @param {Side} side */
function playerBar({ rules, legal }, side) {
  const acts = legal?.side === side;
  return h(
    "div.player",
    { class: acts && "acts" },
    stone(rules, side),
    h("strong.grow", sideName(rules, side)),
    acts && h("span.to-move", "to move"),
  );
}

/** @param {SharedGame} game @returns {Prompt} */
function prompt(game) {
  const { rules, moves, result } = game;
  const { pending } = shared;
  if (pending) {
    return confirmation(
      pending,
      () => play(game, pending),
      () => update(shared, { pending: undefined }),
    );
  }
  const disabled = moves.length === 0;
  const actions = [
    result &&
      button("Again", () => ask(...refereed(rules, [])), { class: "primary", icon: "again" }),
    button("Undo", () => ask(...refereed(rules, moves.slice(0, -1))), { icon: "undo", disabled }),
    button("Review", () => go("review"), { icon: "search", disabled }),
    button("New", () => setUp(rules), { icon: "sliders" }),
  ];
  if (result === "draw") return { title: "Draw.", text: "No move is left.", actions };
  if (result) {
    const text = `That is ${parseRules(rules).run} in a row.`;
    return { title: `${sideName(rules, result)} won.`, text, mood: "good", actions };
  }
  return { title: `${sideName(rules, sideAfter(moves.length))} to move`, actions };
}

/** @type {Screen} */
export const togetherScreen = {
  title: () => dotted("Two players", shared.game && rulesName(shared.game.rules)),

  view() {
    const { game, pending } = shared;
    if (!game) {
      return h(
        "div.card.narrow",
        empty("This tab has no game for two."),
        linkButton("Start one", "play", { class: "primary" }),
      );
    }
    const { rules, moves, forbidden, line, legal } = game;
    const playable = Boolean(legal);
    board.draw({ rules, moves, forbidden, line, pending, playable, legal: legal?.cells });
    return stage(board, {
      top: playerBar(game, "o"),
      bottom: playerBar(game, "x"),
      prompt: prompt(game),
      rest: h("div.notes", empty(rulesText(rules), " This game is not rated.")),
    });
  },
};
