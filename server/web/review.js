// A review to step through. A move tried in it goes to the server, which says whether it is legal
// and what follows.

import { ask, houseRules, route, send, update } from "./app.js";
import { Board, sideAfter, sideName } from "./board.js";
import { h } from "./dom.js";
import { seat } from "./game.js";
import { errors, graph } from "./graph.js";
import { kept } from "./kept.js";
import { downloadButton } from "./learn.js";
import { STEP, stage, verdictPrompt } from "./stage.js";
import { openText } from "./study-files.js";
import { shared } from "./together.js";
import { button, empty, linkButton, list, row } from "./widgets.js";
import { capital, dotted, inColours } from "./words.js";

/** @import { Screen } from "./app.js" */
/** @import { Mark } from "./board.js" */
/** @import { Prompt } from "./stage.js" */
/** @import { Analysis, Review, Verdict } from "./wire.js" */

const emptyDesk = () => ({
  /** @type {Review | undefined} */
  review: undefined,
  /** How many of the game's moves are shown. */
  ply: 0,
  /** The position off the game's path, if one is shown. @type {Analysis | undefined} */
  analysis: undefined,
  /** The moves whose analysis is awaited, shown meanwhile. @type {string[] | undefined} */
  asked: undefined,
  /** The place among its best moves of the one whose line is drawn, or -1. */
  previewed: -1,
  problem: "",
});

const desk = kept("review", emptyDesk());

/** Counts the times that a review was opened. Every game for two is number 0, so only this tells a late part of the last one. */
let loads = 0;

const isReview = () => route().name === "review";
const rules = () => desk.review?.rules ?? houseRules();
const shownMoves = () =>
  desk.asked ?? desk.analysis?.moves ?? desk.review?.moves.slice(0, desk.ply) ?? [];

/** @param {string[]} moves @param {number} [previewed] */
function analyze(moves, previewed = -1) {
  const settle = (/** @type {Analysis | undefined} */ analysis) =>
    desk.asked === moves && update(desk, { analysis, asked: undefined });
  const asker = { analysis: settle, error: () => settle(desk.analysis) };
  if (ask({ type: "analyze", rules: rules(), moves }, asker))
    update(desk, { asked: moves, previewed });
}

/** Asks again for an analysis that a lost link cut short. */
function resume() {
  const { asked, previewed } = desk;
  if (asked) analyze(asked, previewed);
}

const board = new Board((cell) => {
  const moves = shownMoves();
  if (!moves.includes(cell) && !desk.analysis?.result) analyze([...moves, cell]);
});

/** @param {number} ply */
function show(ply) {
  const last = desk.review?.moves.length ?? 0;
  update(desk, { ply: Math.max(0, Math.min(ply, last)), analysis: undefined, asked: undefined });
}

function back() {
  const moves = shownMoves();
  if (moves.length <= desk.ply + 1) show(moves.length - 1);
  else analyze(moves.slice(0, -1));
}

/** @param {Review} part */
function addPart(part) {
  if (!isReview() || part.game !== route().id) return;
  const before = desk.review?.game === part.game ? desk.review : undefined;
  const known = new Map(
    [...(before?.verdicts ?? []), ...part.verdicts].map((each) => [each.ply, each]),
  );
  desk.review = { ...part, verdicts: [...known.values()].sort((a, b) => a.ply - b.ply) };
  if (!before) show(part.moves.length);
}

addEventListener("keydown", ({ key, target }) => {
  const isTaken = target instanceof Element && target.closest("input, [role=grid], dialog");
  if (!isReview() || isTaken) return;
  if (key === "ArrowLeft") back();
  if (key === "ArrowRight") show(desk.ply + 1);
});

/** @param {Verdict | undefined} verdict @param {string[]} moves @returns {Mark[]} */
function verdictMarks(verdict, moves) {
  if (!verdict?.error) return [];
  const better = verdict.better.filter((cell) => !moves.includes(cell)).slice(0, 3);
  return [
    { cell: verdict.cell, kind: "bad", label: verdict.grade === "blunder" ? "??" : "?" },
    ...better.map((cell) => /** @type {Mark} */ ({ cell, kind: "good", label: "!" })),
  ];
}

/** Draws the position that is being tried. @returns {Prompt} */
function tried() {
  const moves = shownMoves();
  const analysis = desk.asked ? undefined : desk.analysis;
  const { best = [], forbidden, legal, line, verdict, result } = analysis ?? {};
  const marks = best.map(
    ({ cell }, index) => /** @type {Mark} */ ({ cell, kind: "hint", label: `${index + 1}` }),
  );
  const preview = best[desk.previewed]?.line;
  board.draw({
    rules: rules(),
    moves,
    forbidden,
    line,
    preview,
    marks: preview ? [] : marks,
    playable: !result,
    legal: legal?.cells,
  });
  if (!analysis) return { title: "Thinking…" };
  if (preview) return { title: "Play could go", text: `${preview.join(" ")}.` };
  if (result)
    return { title: result === "draw" ? "A draw." : `${sideName(rules(), result)} has won.` };
  return verdict
    ? verdictPrompt(rules(), verdict)
    : {
        title: `${sideName(rules(), sideAfter(moves.length))} to move.`,
        text: "Tap a cell to try it.",
      };
}

function candidates() {
  const { moves = [], best = [] } = (!desk.asked && desk.analysis) || {};
  const rows = best.map(({ cell, outlook, text, line }, index) =>
    row(
      index,
      `${index + 1}. ${cell} · ${outlook}`,
      capital(inColours(rules(), text)),
      line &&
        button("Line", () => update(desk, { previewed: desk.previewed === index ? -1 : index }), {
          "aria-label": `Line after ${cell}`,
          "aria-pressed": `${desk.previewed === index}`,
        }),
      button("Try", () => analyze([...moves, cell]), { "aria-label": `Try ${cell}` }),
    ),
  );
  return (
    rows.length > 0 && [
      h("h2", `Best for ${sideName(rules(), sideAfter(moves.length))}`),
      list(rows, ""),
    ]
  );
}

/** Draws the game as far as it is shown. @param {Review} review @returns {Prompt} */
function played(review) {
  const { ply } = desk;
  const moves = review.moves.slice(0, ply);
  const atEnd = ply === review.moves.length;
  const verdict = review.verdicts.find((each) => each.ply === ply);
  const line = atEnd ? review.line : undefined;
  board.draw({
    rules: review.rules,
    moves,
    line,
    numbered: true,
    playable: !line,
    marks: verdictMarks(verdict, moves),
  });
  if (atEnd && !review.done)
    return {
      title: review.place ? `Number ${review.place} in line.` : "Reviewing…",
      text: "You can step through the game meanwhile.",
    };
  if (atEnd && !verdict?.error)
    return { title: "The end.", text: inColours(review.rules, review.summary ?? "") };
  if (verdict?.error) {
    const better = () => {
      show(ply - 1);
      analyze(moves.slice(0, -1), 0);
    };
    const prompt = verdictPrompt(rules(), verdict);
    return {
      ...prompt,
      text: [prompt.text, " ", button("Show the line", better, { class: "inline" })],
    };
  }
  if (verdict) return verdictPrompt(rules(), verdict);
  return ply
    ? { title: `${ply}. ${moves.at(-1)}` }
    : { title: "The start.", text: "Step on, or tap a cell to try it." };
}

/** @param {Review} review */
function steps(review) {
  const { ply } = desk;
  const mistakes = errors(review);
  const next = mistakes.find((verdict) => verdict.ply > ply) ?? mistakes[0];
  return [
    button("Start", () => show(0), { class: "bare", icon: "first" }),
    button("Previous move", back, { ...STEP, icon: "back" }),
    desk.analysis || desk.asked
      ? button("To the game", () => show(ply), { key: "jump", class: "primary" })
      : button("Next mistake", () => show(next.ply), {
          key: "jump",
          class: "primary",
          disabled: !next,
        }),
    button("Next move", () => show(ply + 1), { ...STEP, icon: "next" }),
    button("End", () => show(review.moves.length), { class: "bare", icon: "last" }),
  ];
}

/** @param {Review} review */
function overview(review) {
  const rows = errors(review).map(({ ply, grade, text }) =>
    row(
      ply,
      dotted(`Move ${ply}`, grade, ply === review.turning_ply && "study this first"),
      inColours(review.rules, text),
      button("Show", () => show(ply), { "aria-label": `Show move ${ply}` }),
    ),
  );
  const { content } = review;
  const judged = `${review.verdicts.length} of ${review.moves.length} moves judged.`;
  return [
    h(
      "div.row",
      h("h2.grow", review.you ? "Your mistakes" : "Mistakes"),
      content &&
        button("Study", () => openText(`review-${review.game}.sgf`, content), {
          icon: "search",
          title: "Open it on the analysis board, with the verdicts and the better lines",
        }),
      review.game > 0 && downloadButton(review.game),
    ),
    list(rows, review.done ? "None found." : judged),
  ];
}

/** With no number, it is the game of the two at this device. @type {Screen} */
export const reviewScreen = {
  title(game) {
    const { review } = desk;
    return game && review?.game === game ? `${review.x} v ${review.o}` : "Review";
  },

  back: (game) => (game ? undefined : "together"),

  load(game, isBack) {
    // Taking a move back from the bot carries a game on under its old number, so none is kept.
    if (!isBack || desk.review?.game !== game) update(desk, emptyDesk());
    const error = (/** @type {{ message: string }} */ { message }) =>
      update(desk, { problem: capital(message) });
    const { rules, moves } = (!game && shared.game) || {};
    const request = rules ? { type: "review_moves", rules, moves } : { type: "review", game };
    const load = ++loads;
    const review = (/** @type {Review} */ part) => load === loads && addPart(part);
    if (!desk.review?.done) send(request, { review, error });
    resume();
  },

  view(game) {
    const { review } = desk;
    if (review?.game !== game) {
      return h(
        "div.card.narrow",
        empty(desk.problem || "Fetching the game…"),
        linkButton("Your games", "learn"),
      );
    }
    const prompt = desk.analysis || desk.asked ? tried() : played(review);
    return stage(board, {
      bottom: graph(review, desk.ply, show),
      prompt: { ...prompt, actions: steps(review) },
      rest: h(
        "div.notes",
        candidates() || overview(review),
        seat.game?.game === game &&
          seat.game.you &&
          linkButton(
            seat.game.offered.length ? "A rematch is offered" : "Back to the table",
            "table",
          ),
      ),
    });
  },
};
