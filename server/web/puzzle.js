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

/** @type {[string, string][]} */
const THEMES = [
  ["", "Any"],
  ["one", "Win in one"],
  ["fork", "Fork"],
  ["fours", "Fours"],
  ["threes", "Threes"],
  ["defence", "Defence"],
  ["trap", "Trap"],
];

const desk = {
  rules: "",
  theme: "",
  /** The server's last word on the puzzle. @type {Puzzle | undefined} */
  puzzle: undefined,
  /** The puzzle as it last waited for a move, to go back to after a wrong one. @type {Puzzle | undefined} */
  open: undefined,
  /** The cell that waits for a confirming tap, or for the server's answer. */
  pending: "",
  waiting: false,
  hinted: false,
  solved: 0,
  tried: 0,
  /** The player's rating, and its last change. */
  standing: "",
};

const rules = () => desk.rules || (hasStones(houseRules()) ? houseRules() : GOMOKU);

/** Only renju has traps. */
const themes = () => THEMES.filter(([theme]) => theme !== "trap" || rules().endsWith("renju"));

/** @type {Listeners} */
const asker = {
  puzzle(puzzle) {
    const { state, rating, change } = puzzle;
    update(desk, {
      puzzle,
      open: state === "open" ? puzzle : desk.open,
      pending: "",
      waiting: false,
    });
    // Only a first try is rated.
    if (change !== undefined) {
      desk.tried += 1;
      desk.solved += Number(state === "solved");
      desk.standing = `your rating is ${rating} (${change < 0 ? "−" : "+"}${Math.abs(change)})`;
    }
    signal(state === "solved" ? "call" : "move");
  },
  error: () => update(desk, { pending: "", waiting: false }),
};

function next() {
  if (!themes().some(([theme]) => theme === desk.theme)) desk.theme = "";
  if (ask({ type: "puzzle", rules: rules(), theme: desk.theme || undefined }, asker))
    update(desk, { puzzle: undefined, pending: "", waiting: true, hinted: false, standing: "" });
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
  const { puzzle, pending, waiting, hinted } = desk;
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
  const text = inColours(puzzle.rules, puzzle.text);
  const giveUp = [
    button("Answer", () => attempt(), { icon: "flag" }),
    button("Skip", next, { icon: "next" }),
  ];
  if (puzzle.state === "open") {
    const hint = button("Hint", () => update(desk, { hinted: true }), {
      icon: "bulb",
      disabled: hinted,
    });
    const clue = hinted && inColours(puzzle.rules, puzzle.clue ?? "");
    return { title: text, text: clue, mood: "turn", actions: [hint, giveUp] };
  }
  if (puzzle.retry) {
    const again = button("Try again", () => update(desk, { puzzle: desk.open }), {
      class: "primary",
      icon: "undo",
    });
    return { title: "No.", text, mood: "bad", actions: [again, giveUp] };
  }
  return puzzle.state === "solved"
    ? { title: "Solved.", text, mood: "good", actions: another }
    : { title: "Not this time.", text, mood: "bad", actions: another };
}

/** @param {Partial<typeof desk>} choice */
function choose(choice) {
  update(desk, choice);
  next();
}

/** @type {Screen} */
export const puzzleScreen = {
  title: () =>
    dotted("Puzzles", rulesName(rules()), desk.tried && `${desk.solved} of ${desk.tried} solved`),
  load: next,
  view() {
    const { puzzle } = desk;
    board.draw({
      rules: rules(),
      moves: puzzle?.moves ?? [],
      forbidden: puzzle?.forbidden,
      line: puzzle?.line,
      pending: desk.pending || undefined,
      preview: puzzle?.refutation ?? puzzle?.solution,
      playable: puzzle?.state === "open",
      legal: puzzle?.legal?.cells,
    });
    const about = dotted(
      puzzle && `Rated ${puzzle.difficulty}`,
      puzzle?.again && "you missed it before",
      puzzle?.theme && `theme: ${puzzle.theme}`,
      puzzle && desk.standing,
    );
    return stage(board, {
      prompt: prompt(),
      rest: h(
        "div.notes",
        h("p.empty", about),
        chips("Game", rulesOptions(), rules(), (rules) => choose({ rules })),
        chips("Theme", themes(), desk.theme, (theme) => choose({ theme })),
      ),
    });
  },
};
