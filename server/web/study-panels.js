// What stands beside the analysis board: the analysis, the tree, other games, and ways in and out.

import { update } from "./app.js";
import { lookOf, sideName } from "./board.js";
import { h } from "./dom.js";
import { rulesOptions } from "./setup.js";
import { askToCopy, askToOpen, downloadStudy } from "./study-files.js";
import { order, setDraft, study } from "./study-link.js";
import { changeThinking, settings, thinking } from "./thinking.js";
import { textInput, typed } from "./typed.js";
import { button, chips, dots, empty, field, form, list, row, table } from "./widgets.js";
import { capital, dotted, inColours } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { PlayedMove, Step, Study, Variation } from "./wire.js" */

const MOST_COMMENT = 20_000;
const LINE_COUNTS = ["1", "3", "5", "10"];

/** @param {Child[]} buttons */
const buttons = (...buttons) => h("div.actions.wrap", buttons);

/** @param {string} rules @param {Variation} line @param {number} index */
function lineRow(rules, { moves, outlook, text, proven, depth }, index) {
  const [cell, ...rest] = moves;
  const isShown = thinking.preview?.[0] === cell;
  return row(
    index,
    h(
      "span.one-line",
      dotted(`${index + 1}. ${cell}`, outlook, proven ? "proven" : depth && `depth ${depth}`),
    ),
    [
      h("span.one-line", capital(inColours(rules, text))),
      h("span.one-line", rest.join(" ") || "\u00a0"),
    ],
    button("Line", () => update(thinking, { preview: isShown ? undefined : moves }), {
      "aria-label": `Line after ${cell}`,
      "aria-pressed": `${isShown}`,
    }),
    button("Try", () => order(`play ${cell}`), { "aria-label": `Try ${cell}` }),
  );
}

/** @param {Study} view */
export function analysisPanel({ rules, turn, result }) {
  const { thoughts, problem, isRunning } = thinking;
  const choose = (/** @type {string} */ value) =>
    changeThinking({
      isOn: true,
      defences: value === "defences",
      lines: Number(value) || settings.lines,
    });
  const options = /** @type {[string, string][]} */ ([
    ...LINE_COUNTS.map((it) => [it, it]),
    ["defences", "Defences"],
  ]);
  const waiting = result ? "The game is over." : isRunning ? "Thinking…" : "Stopped.";
  const lines = thoughts?.lines ?? [];
  const threat = thoughts?.threat.length ? ` The threat: ${thoughts.threat.join(" ")}.` : "";
  return [
    h(
      "div.row",
      h("h2.grow", settings.defences ? "Defences" : "Best", ` for ${sideName(rules, turn)}`),
      isRunning && dots(),
      button(isRunning ? "Stop" : "Think", () => changeThinking({ isOn: !isRunning }), {
        key: "think",
        disabled: Boolean(result || thoughts?.done),
      }),
    ),
    problem && h("p.warning", { role: "alert" }, problem),
    // Room is kept for the lines, so that what is under them stays still while they come.
    h(
      `div.lines.of-${settings.defences ? 3 : settings.lines}`,
      settings.defences && thoughts && h("p", inColours(rules, thoughts.text), ".", threat),
      (lines.length > 0 || !thoughts) &&
        list(
          lines.map((line, index) => lineRow(rules, line, index)),
          waiting,
        ),
      thoughts?.note && empty(thoughts.note),
    ),
    chips("Lines", options, settings.defences ? "defences" : `${settings.lines}`, choose),
  ];
}

/** @param {Study} view */
export function treePanel({
  steps,
  branches,
  depth,
  place,
  comment,
  comment_is_cut,
  is_variation,
  result,
}) {
  const step = (/** @type {Step} */ each) =>
    button(`${each.depth}. ${each.text}`, () => order(`move ${each.depth}`), {
      class: each.is_fork ? "ply fork" : "ply",
      "aria-current": each.depth === depth && "step",
    });
  const branch = (/** @type {Step} */ { text }, /** @type {number} */ index) =>
    button(text, () => order(`branch ${index + 1}`), {
      key: index,
      class: "ply",
      "aria-label": `Branch ${text}`,
    });
  const area = h("textarea", {
    key: place,
    rows: Math.min(
      10,
      Math.max(2, Math.ceil((comment?.length ?? 0) / 40), comment?.split("\n").length ?? 0),
    ),
    maxlength: MOST_COMMENT,
    readonly: comment_is_cut,
    value: study.work?.draft ?? comment ?? "",
    oninput: (/** @type {{ target: HTMLTextAreaElement }} */ { target }) => setDraft(target.value),
    onblur: () => void order(),
  });
  return [
    buttons(
      button("Pass", () => order("pass"), { disabled: Boolean(result) }),
      button("Make main line", () => order("promote"), { disabled: !is_variation }),
      button("Delete from here", () => order("delete"), { disabled: depth === 0 }),
    ),
    field(comment_is_cut ? "The start of a comment that is too long to edit" : "Comment", area),
    branches.length > 1 && h("div.plies", h("small", "Next:"), branches.map(branch)),
    steps.length > 0 &&
      h("div.plies", { role: "group", "aria-label": "This line" }, steps.map(step)),
  ];
}

/** @param {PlayedMove} move */
function playedRow({ cell, games, wins, draws, losses }) {
  const decided = wins + draws + losses;
  const score = decided ? `${Math.round((100 * wins + 50 * draws) / decided)}%` : "";
  const play = button(cell, () => order(`play ${cell}`), {
    class: "ply",
    "aria-label": `Play ${cell} as they did`,
  });
  return { cells: [play, games, `${wins}–${draws}–${losses}`, score] };
}

/** @param {Study} view */
export function playedPanel({ played }) {
  if (!played) return null;
  const { games, total, moves, latest, partial } = played;
  const listed = latest.map(({ order: see, text }) =>
    row(
      see,
      h("bdi", text),
      "",
      button("Open", () => order(see), { "aria-label": `Open ${text}` }),
    ),
  );
  return [
    h("h2", "Played here"),
    empty(`In ${games} of ${total} games${partial ? " that have been read so far" : ""}.`),
    moves.length > 0 && table(["Move", "Games", "Won–drawn–lost", "Score"], moves.map(playedRow)),
    listed.length > 0 && list(listed, ""),
  ];
}

/** @param {Study} view */
function gamePicker({ game, games }) {
  const go = async (/** @type {Record<string, string>} */ { number }) => {
    if (await order(`game ${number}`)) update(typed, { game: "" });
  };
  return form(
    "form.row",
    go,
    button("Previous game", () => order(`game ${game - 1}`), {
      class: "bare",
      icon: "back",
      disabled: game === 1,
    }),
    textInput("game", {
      name: "number",
      inputmode: "numeric",
      "aria-label": "Go to game",
      placeholder: `Game ${game} of ${games}`,
    }),
    button("Next game", () => order(`game ${game + 1}`), {
      class: "bare",
      icon: "next",
      disabled: game === games,
    }),
  );
}

/** @param {string} rules */
function pasteForm(rules) {
  const paste = async () => {
    if (typed.moves?.trim() && (await order(`paste ${typed.moves}`))) update(typed, { moves: "" });
  };
  const area = h("textarea", {
    rows: 1,
    placeholder: lookOf(rules) === "discs" ? "4 4 5 3" : "h8 i9 g7",
    enterkeyhint: "go",
    autocapitalize: "off",
    spellcheck: "false",
    value: typed.moves ?? "",
    oninput: (/** @type {{ target: HTMLTextAreaElement }} */ { target }) =>
      update(typed, { moves: target.value }),
    onkeydown(/** @type {KeyboardEvent} */ event) {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      if (!event.repeat) paste();
    },
  });
  return h("div.row.paste", field("Moves, SGF or a gomocalc link", area), button("Add", paste));
}

/** @param {Study} view */
export function boardPanel(view) {
  const { rules, games, unsaved } = view;
  return [
    h("h2", "The board"),
    games > 1 && gamePicker(view),
    buttons(
      button("Open…", () => askToOpen(undefined)),
      button("Download SGF", downloadStudy, { icon: "save", class: unsaved && "primary" }),
      button("Copy…", askToCopy),
    ),
    buttons(
      lookOf(rules) !== "discs" &&
        button("Turn", () => order("rotate"), { icon: "again", "data-repeats": true }),
      button("Mirror", () => order("mirror")),
      button("New game", () => order("new")),
    ),
    pasteForm(rules),
    chips("A new game of", rulesOptions(), rules, (chosen) => order(`new ${chosen}`)),
  ];
}
