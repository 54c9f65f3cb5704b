// A review to step through, and the analysis board, which is a review of no game. A move tried on
// either goes to the server, which says whether it is legal and what follows.

import { ask, houseRules, route, send, update } from "./app.js";
import { Board, lookOf, sideAfter, sideName } from "./board.js";
import { h } from "./dom.js";
import { seat } from "./game.js";
import { graph } from "./graph.js";
import { kept } from "./kept.js";
import { downloadButton } from "./learn.js";
import { rulesOptions } from "./setup.js";
import { stage } from "./stage.js";
import { shared } from "./together.js";
import { textInput, typedMoves } from "./typed.js";
import { button, chips, empty, field, form, linkButton, list, row } from "./widgets.js";
import { capital, dotted, inColours, rulesName } from "./words.js";

/** @import { Screen } from "./app.js" */
/** @import { Mark } from "./board.js" */
/** @import { Prompt } from "./stage.js" */
/** @import { Analysis, Review, Verdict } from "./wire.js" */

const STEP = { class: "bare", "data-repeats": true };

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
  /** The analysis board's. */
  rules: "",
  problem: "",
});

const desks = kept("desks", { review: emptyDesk(), analysis: emptyDesk() });

const isReview = () => route().name === "review";
const desk = () => (isReview() ? desks.review : desks.analysis);
const rules = () => desk().review?.rules || desk().rules || houseRules();
const shownMoves = () =>
  desk().asked ?? desk().analysis?.moves ?? desk().review?.moves.slice(0, desk().ply) ?? [];

/** Says whether the request left. @param {string[]} moves @param {{ rules?: string, previewed?: number }} [how] */
function analyze(moves, { previewed = -1, ...terms } = {}) {
  const at = desk();
  const settle = (/** @type {Analysis | undefined} */ analysis) =>
    at.asked === moves && update(at, { analysis, asked: undefined });
  const asker = { analysis: settle, error: () => settle(at.analysis) };
  const isSent = ask({ type: "analyze", rules: rules(), ...terms, moves }, asker);
  if (isSent) update(at, { asked: moves, previewed, rules: rules() });
  return isSent;
}

/** Asks again for an analysis that a lost link cut short. */
function resume() {
  const { asked, previewed } = desk();
  if (asked) analyze(asked, { previewed });
}

const board = new Board((cell) => {
  const moves = shownMoves();
  if (!moves.includes(cell) && !desk().analysis?.result) analyze([...moves, cell]);
});

/** @param {number} ply */
function show(ply) {
  const last = desk().review?.moves.length ?? 0;
  update(desk(), { ply: Math.max(0, Math.min(ply, last)), analysis: undefined, asked: undefined });
}

function back() {
  const moves = shownMoves();
  if (isReview() && moves.length <= desk().ply + 1) show(moves.length - 1);
  else analyze(moves.slice(0, -1));
}

/** @param {Review} part */
function addPart(part) {
  if (!isReview() || part.game !== route().id) return;
  const before = desk().review?.game === part.game ? desk().review : undefined;
  const known = new Map(
    [...(before?.verdicts ?? []), ...part.verdicts].map((each) => [each.ply, each]),
  );
  desk().review = { ...part, verdicts: [...known.values()].sort((a, b) => a.ply - b.ply) };
  if (!before) show(part.moves.length);
}

addEventListener("keydown", ({ key, target }) => {
  const isTaken = target instanceof Element && target.closest("input, [role=grid], dialog");
  if (!isReview() || isTaken) return;
  if (key === "ArrowLeft") back();
  if (key === "ArrowRight") show(desk().ply + 1);
});

/** The reader's own, or everyone's for one who did not play. @param {Review} review */
const errors = ({ verdicts, you }) =>
  verdicts.filter(({ error, side }) => error && (!you || side === you));

/** @param {Verdict | undefined} verdict @param {string[]} moves @returns {Mark[]} */
function verdictMarks(verdict, moves) {
  if (!verdict?.error) return [];
  const better = verdict.better.filter((cell) => !moves.includes(cell)).slice(0, 3);
  return [
    { cell: verdict.cell, kind: "bad", label: verdict.grade === "blunder" ? "??" : "?" },
    ...better.map((cell) => /** @type {Mark} */ ({ cell, kind: "good", label: "!" })),
  ];
}

/** @param {Verdict} verdict @returns {Prompt} */
const verdictPrompt = ({ ply, grade, error, text, advice }) => ({
  title: `Move ${ply}, ${grade}:`,
  text: inColours(rules(), `${text} ${advice}`),
  mood: error && "bad",
});

/** Draws the position that is being tried. @returns {Prompt} */
function tried() {
  const moves = shownMoves();
  const analysis = desk().asked ? undefined : desk().analysis;
  const { best = [], forbidden, legal, line, verdict, result } = analysis ?? {};
  const marks = best.map(
    ({ cell }, index) => /** @type {Mark} */ ({ cell, kind: "hint", label: `${index + 1}` }),
  );
  const preview = best[desk().previewed]?.line;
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
    ? verdictPrompt(verdict)
    : {
        title: `${sideName(rules(), sideAfter(moves.length))} to move.`,
        text: "Tap a cell to try it.",
      };
}

function candidates() {
  const { moves = [], best = [] } = (!desk().asked && desk().analysis) || {};
  const rows = best.map(({ cell, outlook, text, line }, index) =>
    row(
      index,
      `${index + 1}. ${cell} · ${outlook}`,
      capital(inColours(rules(), text)),
      line &&
        button(
          "Line",
          () => update(desk(), { previewed: desk().previewed === index ? -1 : index }),
          {
            "aria-label": `Line after ${cell}`,
            "aria-pressed": `${desk().previewed === index}`,
          },
        ),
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
  const { ply } = desk();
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
      analyze(moves.slice(0, -1), { previewed: 0 });
    };
    const prompt = verdictPrompt(verdict);
    return {
      ...prompt,
      text: [prompt.text, " ", button("Show the line", better, { class: "inline" })],
    };
  }
  if (verdict) return verdictPrompt(verdict);
  return ply
    ? { title: `${ply}. ${moves.at(-1)}` }
    : { title: "The start.", text: "Step on, or tap a cell to try it." };
}

/** @param {Review} review */
function steps(review) {
  const { ply } = desk();
  const mistakes = errors(review);
  const next = mistakes.find((verdict) => verdict.ply > ply) ?? mistakes[0];
  return [
    button("Start", () => show(0), { class: "bare", icon: "first" }),
    button("Previous move", back, { ...STEP, icon: "back" }),
    desk().analysis || desk().asked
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
  const judged = `${review.verdicts.length} of ${review.moves.length} moves judged.`;
  return [
    h(
      "div.row",
      h("h2.grow", review.you ? "Your mistakes" : "Mistakes"),
      review.game > 0 && downloadButton(review.game),
    ),
    list(rows, review.done ? "None found." : judged),
  ];
}

/** With no number, it is the game of the two at this device. @type {Screen} */
export const reviewScreen = {
  title(game) {
    const { review } = desks.review;
    return game && review?.game === game ? `${review.x} v ${review.o}` : "Review";
  },

  back: (game) => (game ? undefined : "together"),

  load(game, isBack) {
    // Taking a move back from the bot carries a game on under its old number, so none is kept.
    if (!isBack || desks.review.review?.game !== game) update(desks.review, emptyDesk());
    const error = (/** @type {{ message: string }} */ { message }) =>
      update(desks.review, { problem: capital(message) });
    const { rules, moves } = (!game && shared.game) || {};
    const request = rules ? { type: "review_moves", rules, moves } : { type: "review", game };
    if (!desks.review.review?.done) send(request, { review: addPart, error });
    resume();
  },

  view(game) {
    const { review } = desk();
    if (review?.game !== game) {
      return h(
        "div.card.narrow",
        empty(desk().problem || "Fetching the game…"),
        linkButton("Your games", "learn"),
      );
    }
    const prompt = desk().analysis || desk().asked ? tried() : played(review);
    return stage(board, {
      bottom: graph(review, desk().ply, show),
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

/** @type {Screen} */
export const analysisScreen = {
  title: () => dotted("Analysis", rulesName(rules())),

  load() {
    const { asked, analysis } = desk();
    if (asked || analysis) resume();
    else analyze([]);
  },

  view() {
    const disabled = shownMoves().length === 0;
    const choose = (/** @type {string} */ rules) =>
      analyze([], { rules }) && update(desk(), { rules, analysis: undefined });
    const actions = [
      button("Clear", () => analyze([]), { icon: "first", disabled }),
      button("Take back", back, { icon: "undo", disabled, "data-repeats": true }),
    ];
    const example = lookOf(rules()) === "discs" ? "4 4 5 3" : "h8 i9 g7";
    const setUp = form(
      "form.stack",
      ({ moves }) => analyze(typedMoves(rules(), moves)),
      field(
        "Start from these moves",
        textInput("moves", { name: "moves", placeholder: example, enterkeyhint: "go" }),
      ),
    );
    return stage(board, {
      prompt: { ...tried(), actions },
      rest: h("div.notes", candidates(), chips("Game", rulesOptions(), rules(), choose), setUp),
    });
  },
};
