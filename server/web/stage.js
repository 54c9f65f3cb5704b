// The layout of every screen that has a board: a player at each end, and a panel beside or below.

import { sideName } from "./board.js";
import { h } from "./dom.js";
import { button } from "./widgets.js";

/** @import { Board } from "./board.js" */
/** @import { Child } from "./dom.js" */

/**
 * @typedef {object} Prompt What is going on, and what the player can do about it.
 * @property {Child} title
 * @property {Child} [text]
 * @property {Child} [actions]
 * @property {"turn" | "good" | "bad" | false} [mood]
 */

/** @param {Board} board @param {{ top?: Child, bottom?: Child, prompt: Prompt, rest?: Child }} parts */
export function stage(board, { top, bottom, prompt, rest }) {
  const { rules, moves } = board.view;
  const last =
    moves.length > 0 && `${sideName(rules, moves.length % 2 ? "x" : "o")} played ${moves.at(-1)}. `;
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

/** @param {string} cell @param {() => unknown} play @param {() => unknown} cancel @returns {Prompt} */
export const confirmation = (cell, play, cancel) => ({
  title: `Tap ${cell} again to play it.`,
  mood: "turn",
  actions: [
    button("Cancel", cancel),
    button(`Play ${cell}`, play, { class: "primary", icon: "tick" }),
  ],
});
