// The table: the board, the clocks, and what a player or a spectator can do there.

import { app, ask, notify, route, send, update } from "./app.js";
import { Board, sideAfter, sideName } from "./board.js";
import { chatView } from "./chat.js";
import { dialog, submit } from "./dialog.js";
import { h } from "./dom.js";
import { actor, clearTable, isMyTurn, isPlaying, running, seat } from "./game.js";
import { askedText, decline, offer, offerPrompt } from "./offers.js";
import { confirmation, needsSecondTap, stage } from "./stage.js";
import { clock, countdown } from "./time.js";
import { button, empty, linkButton, stone } from "./widgets.js";
import { dotted, endingText, inColours, other, termsText } from "./words.js";

/** @import { Screen } from "./app.js" */
/** @import { Mark } from "./board.js" */
/** @import { TableGame } from "./game.js" */
/** @import { Prompt } from "./stage.js" */
/** @import { Game, Side } from "./wire.js" */

const PRIMARY = { class: "primary" };

/** @param {TableGame} game */
const takesStone = ({ legal }) => isMyTurn() && Boolean(legal?.cells.length);

const board = new Board((cell, unsure) => {
  const { game } = seat;
  if (!game || !takesStone(game) || game.moves.includes(cell)) return;
  if (needsSecondTap(cell, unsure, game)) update(game, { pending: cell });
  else play(game, cell);
});

/** @param {TableGame} game @param {string} cell */
const play = (game, cell) =>
  ask(
    { type: "move", cell, ply: game.moves.length + 1 },
    { error: () => update(game, { pending: undefined }) },
  );

/** @param {TableGame} game @param {Side} side */
function playerBar(game, side) {
  const { rules, you, level, ratings, change, swap2 } = game;
  const acts = actor(game) === side;
  const away = game.away[side];
  const gain = change && (change[side] < 0 ? `−${-change[side]}` : `+${change[side]}`);
  const isBot = level && (you ? side !== you : game[side] === "bot");
  return h(
    "div.player",
    { class: acts && "acts", role: "group", "aria-label": side === you ? "You" : game[side] },
    swap2 ? h("span.stone.open", "?") : stone(rules, side),
    h("strong", h("bdi", game[side])),
    h(
      "small.grow",
      away
        ? h("span.warning", away.forfeitsAt ? ["forfeits in ", countdown(away.forfeitsAt)] : "away")
        : dotted(isBot && `level ${level}`, ratings && `${ratings[side]} ${gain ?? ""}`),
    ),
    clock(game, side, running(game) === side) ?? (acts && h("span.to-move", "to move")),
  );
}

/** @param {TableGame} game @param {Side} you */
function playerActions(game, you) {
  const { moves, opening, level, tournament, swap2, asked } = game;
  const hardlyBegun = !tournament && moves.length - opening < 2;
  const hasMoved = moves.length - opening > (sideAfter(opening) === you ? 0 : 1);
  const hint = () => (game.hint ? update(game.hint, { all: true }) : ask({ type: "hint" }));
  return [
    level &&
      button(game.hint ? "More" : "Hint", hint, {
        key: "hint",
        icon: "bulb",
        disabled: !isMyTurn() || Boolean(swap2) || game.hint?.all,
      }),
    hardlyBegun && button("Abort", () => ask({ type: "abort" }), { icon: "close" }),
    !hardlyBegun &&
      !tournament &&
      button(level ? "Undo" : "Takeback", offer(game, "undo"), {
        icon: "undo",
        disabled: !hasMoved || asked.includes("undo"),
      }),
    button("Draw", offer(game, "draw"), {
      icon: "equal",
      disabled: Boolean(swap2) || asked.includes("draw"),
    }),
    button("Resign", () => update(game, { resigning: true }), { icon: "flag" }),
  ];
}

/** @param {TableGame} game @returns {Prompt} */
function swap2Prompt(game) {
  const { rules, moves, swap2 } = game;
  const [first, second] = [sideName(rules, "x"), sideName(rules, "o")];
  const name = game[actor(game) ?? "x"];
  if (!isMyTurn()) {
    const doing = swap2 === "open" ? "lays out three stones" : swap2 === "add" && "adds two stones";
    const text = doing ? "The other player then picks a side." : "";
    return { title: `Swap2: ${name} ${doing || "is choosing a side"}.`, text };
  }
  if (takesStone(game)) {
    const count = swap2 === "open" ? `${moves.length + 1} of 3` : `${moves.length - 2} of 2`;
    return {
      title: `Swap2: place stone ${count}, for ${sideName(rules, sideAfter(moves.length))}.`,
      text: "Keep it even: your opponent then picks a side.",
    };
  }
  const choose = (/** @type {string} */ choice) => () => ask({ type: "choose", choice });
  const more = game.legal?.choices.includes("add");
  return {
    title: "Swap2: pick your side.",
    text: `${second} moves next.${more ? " Or add two stones, and your opponent picks." : ""}`,
    actions: [
      button(`Play ${first}`, choose("x"), PRIMARY),
      button(`Play ${second}`, choose("o"), PRIMARY),
      more && button("Add two", choose("add")),
    ],
  };
}

/** @param {TableGame} game @param {Side} you @returns {Prompt} */
function playingPrompt(game, you) {
  const { pending, offered, hint, remark } = game;
  const opponent = game[other(you)];
  if (game.resigning) {
    // The way back lies where the first tap landed, so that a double tap resigns nothing.
    const actions = [
      button("Yes, resign", () => ask({ type: "resign" }), { class: "danger", icon: "flag" }),
      button("Play on", () => update(game, { resigning: false }), { key: "Resign" }),
    ];
    return { title: "Resign this game?", mood: "bad", actions };
  }
  if (pending) {
    return confirmation(
      pending,
      () => play(game, pending),
      () => update(game, { pending: undefined }),
    );
  }
  if (offered.length) return offerPrompt(game, offered[0], opponent);
  const actions = playerActions(game, you);
  if (game.away[other(you)]?.forfeitsAt) {
    const wait = button("Give more time", () => ask({ type: "give_time" }), PRIMARY);
    return {
      title: `${opponent} is away.`,
      text: askedText(game),
      actions: [wait, actions.at(-1)],
    };
  }
  const mood = isMyTurn() && "turn";
  if (game.swap2) return { actions, mood, ...swap2Prompt(game) };
  if (hint) {
    const ranks = hint.best.map(({ cell, outlook }) => `${cell} ${outlook}`);
    const words = hint.all
      ? { title: "Hint:", text: dotted(...ranks) }
      : { title: `Hint: ${hint.best[0]?.cell}.`, text: inColours(game.rules, hint.text) };
    return { ...words, mood, actions };
  }
  if (remark) {
    const explain = () => {
      send(
        { type: "analyze", rules: game.rules, moves: game.moves.slice(0, remark.ply - 1) },
        {
          analysis: ({ best }) =>
            update(remark, { line: best.find(({ cell }) => remark.better.includes(cell))?.line }),
        },
      );
      update(remark, { explained: true });
    };
    const text = remark.explained
      ? [
          inColours(game.rules, remark.advice),
          remark.line && ` Play could go ${remark.line.join(" ")}.`,
        ]
      : [
          inColours(game.rules, remark.text),
          " ",
          button("What was better?", explain, { class: "inline" }),
        ];
    return { title: "Coach:", text, mood: "bad", actions };
  }
  const text = askedText(game);
  return { title: mood ? "Your move" : `Waiting for ${opponent}`, text, mood, actions };
}

/** @param {TableGame} game */
function endedActions(game) {
  const { you, level, tournament, asked, offered, vacated, moves, opening } = game;
  const stays = you && !vacated && !tournament;
  const [isOffered, isAsked] = [offered, asked].map((each) => stays && each.includes("rematch"));
  const review =
    moves.length > 0 && linkButton("Review", `review/${game.game}`, { icon: "search" });
  const rematch = button(
    isOffered ? "Accept rematch" : isAsked ? "Offered" : "Rematch",
    offer(game, "rematch"),
    { ...PRIMARY, key: "rematch", icon: "again", disabled: isAsked },
  );
  if (isOffered) return [rematch, button("Decline", decline(game, "rematch")), review];
  return [
    stays && rematch,
    stays &&
      level &&
      moves.length > opening &&
      button("Undo", offer(game, "undo"), { icon: "undo" }),
    tournament && linkButton("Standings", `tournament/${tournament}`, { ...PRIMARY, icon: "cup" }),
    review,
    !tournament && linkButton("Lobby", "play", { icon: "play" }),
  ];
}

const openEndGame = dialog("end game", (/** @type {Omit<Game, "rules">} */ { game, x, o }) => {
  const end = (/** @type {string | undefined} */ result) => () =>
    submit({ type: "end_game", game, result });
  return {
    title: "End this game",
    body: h(
      "div.stack",
      h("p", "It ends at once, and cannot be played on."),
      button(`${x} wins`, end("x")),
      button(`${o} wins`, end("o")),
      button("Draw", end("draw")),
      button("Call it off: it counts for nobody", end(undefined)),
    ),
  };
});

/** @param {TableGame} game @returns {Prompt} */
function prompt(game) {
  const { ending, you, offered } = game;
  if (ending) {
    const [title, why] = endingText(game, ending);
    const text = offered.includes("rematch") && you ? `${game[other(you)]} wants a rematch.` : why;
    return {
      title: `${title}.`,
      text,
      mood: ending.result === you && "good",
      actions: endedActions(game),
    };
  }
  if (you) return playingPrompt(game, you);
  return {
    ...(game.swap2
      ? swap2Prompt(game)
      : { title: "You are watching.", text: `${game[game.turn ?? "x"]} is to move.` }),
    actions: [
      linkButton("Lobby", "play", { icon: "play" }),
      app.me?.organiser &&
        button("End game", () => openEndGame({ game: game.game, x: game.x, o: game.o }), {
          icon: "flag",
        }),
    ],
  };
}

/** @param {TableGame} game @returns {Mark[]} */
function marks({ hint, remark, moves }) {
  if (hint) {
    const shown = hint.all ? hint.best : hint.best.slice(0, 1);
    return shown.map(({ cell }, index) => ({
      cell,
      kind: "hint",
      label: hint.all ? `${index + 1}` : "!",
    }));
  }
  if (!remark) return [];
  const better = remark.explained ? remark.better.filter((cell) => !moves.includes(cell)) : [];
  return [
    { cell: remark.cell, kind: "bad", label: "?" },
    ...better.map((cell) => /** @type {Mark} */ ({ cell, kind: "good", label: "!" })),
  ];
}

/** The game at the table, unless the address names another to watch. @param {number} id */
const shownGame = (id) => (!id || isPlaying() || seat.game?.game === id ? seat.game : undefined);

/** @type {Screen} */
export const tableScreen = {
  title(id) {
    const game = shownGame(id);
    return game ? dotted(termsText(game), game.rated && "rated") : "Table";
  },

  load(id) {
    const { game } = seat;
    if (!id || (game?.game === id && (game.ending || !game.vacated))) return;
    if (isPlaying()) notify("Finish your own game before you watch another.");
    else
      send(
        { type: "watch", game: id },
        { error: () => route().id === id && !isPlaying() && clearTable() },
      );
  },

  view(id) {
    const game = shownGame(id);
    if (!game)
      return h(
        "div.card.narrow",
        empty(id ? "Fetching the game…" : "You are at no table."),
        linkButton("Find a game", "play", PRIMARY),
      );
    const { rules, moves, forbidden, pending, ending, you = "x" } = game;
    const view = { rules, moves, forbidden, pending, line: ending?.line, marks: marks(game) };
    board.draw({ ...view, playable: takesStone(game), legal: game.legal?.cells });
    return stage(board, {
      top: playerBar(game, other(you)),
      bottom: playerBar(game, you),
      prompt: prompt(game),
      rest: chatView(game.chat, false),
    });
  },
};
