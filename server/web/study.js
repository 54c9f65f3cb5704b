// The analysis board: a tree of moves to play on, set up and comment, with the engine beside it.

import { route, update } from "./app.js";
import { Board, lookOf, sideName } from "./board.js";
import { closeDialog, dialog } from "./dialog.js";
import { h } from "./dom.js";
import { kept } from "./kept.js";
import { STEP, stage, verdictPrompt } from "./stage.js";
import { askToOpen, openPicked } from "./study-files.js";
import { order, refresh, study } from "./study-link.js";
import { analysisPanel, boardPanel, playedPanel, treePanel } from "./study-panels.js";
import { transfer } from "./study-transfer.js";
import { followBoard, thinking } from "./thinking.js";
import { textInput, typed } from "./typed.js";
import { button, chips, empty, field, form } from "./widgets.js";
import { capital, dotted, other, rulesName } from "./words.js";

/** @import { Screen } from "./app.js" */
/** @import { Mark } from "./board.js" */
/** @import { Prompt } from "./stage.js" */
/** @import { Study } from "./wire.js" */

/** How often a server that is still reading its games is asked again. */
const READING_MS = 1000;

/** What a tap on the board does: `play`, `x`, `o`, `clear` or `label`. */
const tool = kept("tool", { name: "play" });

const isShown = () => route().name === "analysis";
let readingTimer = 0;
/** Which game of which work was last shown. */
let shownGame = "";

study.shown = (hasPlayed) => {
  followBoard(hasPlayed);
  // On a phone, whatever brings another game is far below the board.
  const game = `${study.work?.origin.stored} ${study.view?.game}`;
  if (shownGame && game !== shownGame && isShown()) scrollTo(0, 0);
  shownGame = game;
  clearTimeout(readingTimer);
  if (study.view?.played?.partial)
    readingTimer = setTimeout(() => isShown() && refresh(), READING_MS);
};

const askLabel = dialog("label", (/** @type {string} */ cell) => {
  const write = async (/** @type {string} */ text) =>
    (await order(`label ${cell} ${text}`)) && closeDialog();
  return {
    title: `Label ${cell}`,
    body: form(
      "form.stack",
      ({ label }) => write(label),
      field(
        "Up to 8 characters",
        textInput("label", { name: "label", maxlength: 8, autofocus: true }),
      ),
      h(
        "div.actions",
        button("Take it away", () => write("")),
        h("button.button.primary", "Write it"),
      ),
    ),
  };
});

/** In a rack a tap names the first free cell of its column, and only the disc under that can go. @param {Study} view @param {string} cell */
function erased({ rules, stones }, cell) {
  const column = stones.filter((stone) => stone.cell[0] === cell[0]);
  return lookOf(rules) === "discs" ? (column.at(-1)?.cell ?? cell) : cell;
}

const board = new Board((cell) => {
  const { name } = tool;
  if (name === "label") {
    typed.label = study.view?.labels.find((label) => label.cell === cell)?.text ?? "";
    return askLabel(cell);
  }
  order((view) => {
    if (name !== "play") return `${name} ${name === "clear" ? erased(view, cell) : cell}`;
    return !view.stones.some((stone) => stone.cell === cell) && `play ${cell}`;
  });
});

/** Each does nothing at the end of its way, where a held key or a quick finger arrives. @type {Record<string, (view: Study) => string | false>} */
const WAYS = {
  Home: () => "start",
  ArrowLeft: ({ depth }) => depth > 0 && "back",
  ArrowRight: ({ depth, length }) => depth < length && "next",
  End: () => "end",
  z: ({ can_undo }) => can_undo && "undo",
};

addEventListener("keydown", (event) => {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  const owners = key.startsWith("Arrow") ? "input, [role=grid]" : "input:not([type=radio])";
  const isTaken = target instanceof Element && target.closest(`${owners}, textarea, dialog`);
  if (!isShown() || isTaken || altKey || !WAYS[key] || (key === "z") !== (ctrlKey || metaKey))
    return;
  event.preventDefault();
  order(WAYS[key]);
});

for (const type of /** @type {const} */ (["dragover", "drop"]))
  addEventListener(type, (event) => {
    if (!isShown() || !event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (type === "drop") openPicked(event.dataTransfer.files[0]);
  });

/** The first mark on a cell is the large one. @param {Study} view @returns {Mark[]} */
function marks({ labels, branches }) {
  const lines = (tool.name === "play" && thinking.thoughts?.lines) || [];
  const isLabelled = (/** @type {string} */ cell) => labels.some((label) => label.cell === cell);
  const next = branches.flatMap(({ cell }) => (cell && !isLabelled(cell) ? [cell] : []));
  return /** @type {Mark[]} */ ([
    ...labels.map(({ cell, text }) => ({ cell, kind: "note", label: text })),
    ...lines.map(({ moves: [cell] }, index) => ({ cell, kind: "hint", label: `${index + 1}` })),
    ...next.map((cell) => ({ cell, kind: "branch" })),
  ]);
}

/** @param {Study} view */
function draw(view) {
  const { rules, stones, last, line, forbidden, rows_up, result } = view;
  const { preview } = thinking;
  const turn = !preview && (tool.name === "x" || tool.name === "o") ? tool.name : view.turn;
  board.draw({
    rules,
    moves: [],
    position: { stones, turn, last },
    line,
    forbidden,
    preview,
    marks: preview ? [] : marks(view),
    numbered: !preview,
    rowsUp: rows_up,
    playable: tool.name === "play" ? !result : tool.name === "x" || tool.name === "o",
  });
}

/** @param {Study} view @returns {Prompt} */
function words({ rules, turn, result, flaw, comment, depth, length, is_variation }) {
  const { preview, verdict } = thinking;
  const toMove = `${sideName(rules, turn)} to move.`;
  const inline = { class: "inline" };
  if (transfer.progress) return { title: transfer.progress };
  if (preview) {
    const follow = button("Play it out", () => order(preview.join(" ")), inline);
    return { title: `After ${preview[0]}:`, text: [follow, ` ${preview.slice(1).join(" ")}`] };
  }
  if (tool.name === "label") return { title: "Tap a cell to label it." };
  if (tool.name !== "play") {
    const give = button(
      `Give ${sideName(rules, other(turn))} the move`,
      () => order(`turn ${other(turn)}`),
      inline,
    );
    return { title: toMove, text: give };
  }
  if (verdict) return verdictPrompt(rules, verdict);
  const ending = result && (result === "draw" ? "A draw." : `${sideName(rules, result)} has won.`);
  const notes = depth === 0 && study.notes.join(" ");
  const open = length === 0 && [
    " Or ",
    button("open a file", () => askToOpen(undefined), inline),
    ".",
  ];
  const usual = is_variation ? "This is a variation." : !result && ["Tap a cell to try it.", open];
  const start = comment && (comment.length > 140 ? `${comment.slice(0, 140)}…` : comment);
  return {
    title: ending || toMove,
    text: notes || (flaw && `${capital(flaw)}.`) || start || usual,
  };
}

const steps = () => [
  button("Start", () => order(WAYS.Home), { class: "bare", icon: "first" }),
  button("Previous move", () => order(WAYS.ArrowLeft), { ...STEP, icon: "back" }),
  button("Undo", () => order("undo"), { icon: "undo", "data-repeats": true }),
  button("Next move", () => order(WAYS.ArrowRight), { ...STEP, icon: "next" }),
  button("End", () => order(WAYS.End), { class: "bare", icon: "last" }),
];

/** @param {string} rules */
function tools(rules) {
  /** @type {[string, string][]} */
  const options = [
    ["play", "Play"],
    ["x", `+${sideName(rules, "x")}`],
    ["o", `+${sideName(rules, "o")}`],
    ["clear", "Erase"],
    ["label", "Label"],
  ];
  return h(
    "div.tools",
    chips("A tap will", options, tool.name, (name) => update(tool, { name })),
  );
}

/** @type {Screen} */
export const studyScreen = {
  title: () => dotted("Analysis", study.view && rulesName(study.view.rules), study.view?.title),
  load: refresh,
  view() {
    const [{ view, problem }, { progress }] = [study, transfer];
    if (!view) {
      const open = problem && button("Open…", () => askToOpen(undefined));
      return h("div.card.narrow", empty(progress || problem || "Opening the board…"), open);
    }
    draw(view);
    return h(
      "div.study",
      stage(board, {
        top: tools(view.rules),
        prompt: { ...words(view), actions: steps() },
        rest: h(
          "div.notes",
          [analysisPanel, treePanel, playedPanel, boardPanel].map((panel) =>
            h("section.notes", panel(view)),
          ),
        ),
      }),
    );
  },
};
