// Puzzles. The server sets each one, judges every move and plays the defence.

import { ask, houseRules, send, update } from "./app.js";
import { Board, lookOf } from "./board.js";
import { h } from "./dom.js";
import { kept } from "./kept.js";
import { rulesOptions } from "./setup.js";
import { signal } from "./signal.js";
import { confirmation, needsSecondTap, stage } from "./stage.js";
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

const desk = kept("puzzle", {
  rules: "",
  theme: "",
  /** The server's last word on the puzzle, as text. */
  heard: "",
  /** The puzzle as it is shown. @type {Puzzle | undefined} */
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
});

const rules = () => desk.rules || (lookOf(houseRules()) === "squares" ? GOMOKU : houseRules());

/** Only renju has traps. @param {string} rules */
const themes = (rules) => THEMES.filter(([theme]) => theme !== "trap" || rules.endsWith("renju"));

/** @param {Puzzle} puzzle */
const textOf = (puzzle) => JSON.stringify({ ...puzzle, id: undefined });

/** @type {Required<Pick<Listeners, "puzzle" | "error">>} */
const asker = {
  puzzle(puzzle) {
    const { state, rating, change } = puzzle;
    desk.heard = textOf(puzzle);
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

/** Nothing changes unless the request leaves. @param {{ rules?: string, theme?: string }} [choice] */
function next(choice) {
  const wanted = { rules: rules(), theme: desk.theme, ...choice };
  if (!themes(wanted.rules).some(([theme]) => theme === wanted.theme)) wanted.theme = "";
  if (!ask({ type: "puzzle", rules: wanted.rules, theme: wanted.theme || undefined }, asker))
    return;
  update(desk, { ...wanted, puzzle: undefined, pending: "", waiting: true });
  update(desk, { hinted: false, standing: "" });
}

/** Goes on with the puzzle that is open. @param {number} _ @param {boolean} isBack */
function load(_, isBack) {
  const { puzzle, theme, waiting } = desk;
  if (!puzzle) return next();
  if (puzzle.state !== "open" && !puzzle.retry) return isBack || next();
  const resume = (/** @type {Puzzle} */ now) => {
    if (textOf(now) === desk.heard) return update(desk, { waiting: false });
    // It answers a move, or else the server has lost the puzzle and this is another.
    if (!waiting) update(desk, { hinted: false, standing: "" });
    asker.puzzle(now);
  };
  const request = { type: "puzzle", rules: rules(), theme: theme || undefined, resume: true };
  send(request, { ...asker, puzzle: resume });
}

/** @param {string} [cell] Without one, the player gives up. */
function attempt(cell) {
  if (ask({ type: "attempt", cell }, asker)) update(desk, { pending: cell ?? "", waiting: true });
}

const board = new Board((cell, unsure) => {
  const { puzzle, pending, waiting } = desk;
  if (waiting || puzzle?.state !== "open" || puzzle.moves.includes(cell)) return;
  if (needsSecondTap(cell, unsure, { pending, legal: puzzle.legal }))
    update(desk, { pending: cell });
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

/** @type {Screen} */
export const puzzleScreen = {
  title: () =>
    dotted("Puzzles", rulesName(rules()), desk.tried && `${desk.solved} of ${desk.tried} solved`),
  load,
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
        chips("Game", rulesOptions(), rules(), (rules) => next({ rules })),
        chips("Theme", themes(rules()), desk.theme, (theme) => next({ theme })),
      ),
    });
  },
};
