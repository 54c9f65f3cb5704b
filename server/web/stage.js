// The layout of every screen that has a board: a player at each end, and a panel beside or below.

import { sideName } from "./board.js";
import { h } from "./dom.js";
import { button } from "./widgets.js";
import { inColours } from "./words.js";

/** @import { Board } from "./board.js" */
/** @import { Child } from "./dom.js" */
/** @import { Legal, Verdict } from "./wire.js" */

/**
 * @typedef {object} Prompt What is going on, and what the player can do about it.
 * @property {Child} title
 * @property {Child} [text]
 * @property {Child} [actions]
 * @property {"turn" | "good" | "bad" | false} [mood]
 */

/** The props of a button that steps through moves, and so is tapped many times in a row. */
export const STEP = { class: "bare", "data-repeats": true };

/** @param {Board} board @param {{ top?: Child, bottom?: Child, prompt: Prompt, rest?: Child }} parts */
export function stage(board, { top, bottom, prompt, rest }) {
  const played = board.stones.find(({ cell }) => cell === board.last);
  const last = played && `${sideName(board.view.rules, played.side)} played ${played.cell}. `;
  return h(
    "div.stage",
    h("div.top", top),
    h("div.middle", board.element),
    h("div.bottom", bottom),
    h(
      "div.prompt",
      { class: prompt.mood },
      h(
        "p",
        { role: "status", "aria-atomic": "true" },
        h("span.unseen", last),
        h("strong", prompt.title),
        " ",
        h("span", prompt.text),
      ),
      h("div.actions", prompt.actions),
    ),
    h("div.rest", rest),
  );
}

/**
 * Whether a pick waits for a second tap. One that is not legal goes straight to the server, which
 * says why.
 * @param {string} cell
 * @param {boolean} unsure
 * @param {{ pending?: string, legal?: Legal }} state `pending` is the cell that already waits.
 */
export const needsSecondTap = (cell, unsure, { pending, legal }) =>
  unsure && pending !== cell && Boolean(legal?.cells.includes(cell));

/** @param {string} cell @param {() => unknown} play @param {() => unknown} cancel @returns {Prompt} */
export const confirmation = (cell, play, cancel) => ({
  title: `Tap ${cell} again to play it.`,
  mood: "turn",
  actions: [
    button("Cancel", cancel),
    button(`Play ${cell}`, play, { class: "primary", icon: "tick" }),
  ],
});

/** @param {string} rules @param {Verdict} verdict @returns {Prompt} */
export const verdictPrompt = (rules, { ply, grade, error, text, advice }) => ({
  title: `Move ${ply}, ${grade}:`,
  text: inColours(rules, `${text} ${advice}`),
  mood: error && "bad",
});
