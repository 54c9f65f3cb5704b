// Puzzles. The server sets each one, judges every move and plays the defence.

import { ask, houseRules, update } from "./app.js";
import { Board, hasStones } from "./board.js";
import { h } from "./dom.js";
import { rulesOptions } from "./setup.js";
import { signal } from "./signal.js";
import { confirmation, stage } from "./stage.js";
import { button, chips } from "./widgets.js";
import { dotted, GOMOKU, inColours, rulesName } from "./words.js";

/** @import { Screen } from "./app.js" */
/** @import { Prompt } from "./stage.js" */
/** @import { Listeners, Puzzle } from "./wire.js" */

const desk = {
  rules: "",
  /** @type {Puzzle | undefined} */
  puzzle: undefined,
  /** The cell that waits for a confirming tap, or for the server's answer. */
  pending: "",
  waiting: false,
  solved: 0,
  tried: 0,
};

const rules = () => desk.rules || (hasStones(houseRules()) ? houseRules() : GOMOKU);

/** @type {Listeners} */
const asker = {
  puzzle(puzzle) {
    update(desk, { puzzle, pending: "", waiting: false });
    if (puzzle.state !== "open") desk.tried += 1;
    if (puzzle.state === "solved") desk.solved += 1;
    signal(puzzle.state === "solved" ? "call" : "move");
  },
  error: () => update(desk, { pending: "", waiting: false }),
};

function next() {
  if (ask({ type: "puzzle", rules: rules() }, asker))
    update(desk, { puzzle: undefined, pending: "", waiting: true });
}

/** @param {string} [cell] Without one, the player gives up. */
function attempt(cell) {
  if (ask({ type: "attempt", cell }, asker)) update(desk, { pending: cell ?? "", waiting: true });
}

const board = new Board((cell, unsure) => {
  if (desk.waiting || desk.puzzle?.state !== "open" || desk.puzzle.moves.includes(cell)) return;
  if (unsure && desk.pending !== cell) update(desk, { pending: cell });
  else attempt(cell);
});

/** @returns {Prompt} */
function prompt() {
  const { puzzle, pending, waiting } = desk;
  const another = button("Next puzzle", next, { class: "primary", icon: "next" });
  if (waiting) return { title: puzzle ? "Thinking…" : "Finding a puzzle…" };
  if (!puzzle)
    return { title: "No puzzle came.", text: "Try again, or pick another game.", actions: another };
  if (pending)
    return confirmation(
      pending,
      () => attempt(pending),
      () => update(desk, { pending: "" }),
    );
  const { state } = puzzle;
  const text = inColours(puzzle.rules, puzzle.text);
  if (state === "open")
    return {
      title: text,
      mood: "turn",
      actions: button("Show the solution", () => attempt(), { icon: "bulb" }),
    };
  return state === "solved"
    ? { title: "Solved.", text, mood: "good", actions: another }
    : { title: "Not this time.", text, mood: "bad", actions: another };
}

/** @type {Screen} */
export const puzzleScreen = {
  title: () =>
    dotted("Puzzles", rulesName(rules()), desk.tried && `${desk.solved} of ${desk.tried} solved`),
  load: next,
  view() {
    const {
      moves = [],
      forbidden,
      line,
      refutation,
      solution,
      state,
      theme,
      rating,
    } = desk.puzzle ?? {};
    const pending = desk.pending || undefined;
    board.draw({
      rules: rules(),
      moves,
      forbidden,
      line,
      pending,
      preview: refutation ?? solution,
      playable: state === "open",
      legal: desk.puzzle?.legal?.cells,
    });
    const choose = (/** @type {string} */ chosen) => {
      desk.rules = chosen;
      next();
    };
    return stage(board, {
      prompt: prompt(),
      rest: h(
        "div.notes",
        h(
          "p.empty",
          dotted(theme && `Theme: ${theme}`, rating && `your puzzle rating is ${rating}`),
        ),
        chips("Game", rulesOptions(), rules(), choose),
      ),
    });
  },
};
