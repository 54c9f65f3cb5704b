// Ways to get better, and the player's own past games.

import { ask, link, route, send, update } from "./app.js";
import { h } from "./dom.js";
import { download } from "./download.js";
import { kept } from "./kept.js";
import { askProgress, progressCard } from "./progress.js";
import { setUpSparring } from "./setup.js";
import { button, card, linkButton, list, row } from "./widgets.js";
import { dotted, moment, other, rulesName } from "./words.js";

/** @import { Screen } from "./app.js" */
/** @import { Events, PastGame } from "./wire.js" */

/** @type {{ games: PastGame[], more: boolean }} */
const past = kept("past", { games: [], more: false });

/** @param {Events["sgf"]} file */
const saveSgf = ({ game, content }) =>
  download(`inarow-${game}.sgf`, "application/x-go-sgf", content);

// The list is emptied, or its older games would go on showing their results from before.
link.listen({
  corrected() {
    past.games = [];
    if (route().name === "learn") learnScreen.load?.(0, false);
  },
});

/** @param {number} game */
export const downloadButton = (game) =>
  button(`Download game ${game} as SGF`, () => ask({ type: "sgf", game }, { sgf: saveSgf }), {
    class: "bare",
    icon: "save",
    title: "Download as SGF",
  });

/** @param {PastGame} played */
function pastRow(played) {
  const { game, rules, result, you = "x", level, ended_at, moves } = played;
  const outcome = played.annulled
    ? "Annulled"
    : result === "draw"
      ? "Drew"
      : result === you
        ? "Won"
        : "Lost";
  return row(
    game,
    [
      h("span.outcome", { class: outcome.toLowerCase() }, outcome),
      " v ",
      h("bdi", played[other(you)]),
      level && `, level ${level}`,
    ],
    dotted(
      rulesName(rules),
      moment(ended_at),
      played.corrected_from && "corrected by the organiser",
    ),
    moves.length > 0 &&
      linkButton("Review", `review/${game}`, { "aria-label": `Review game ${game}` }),
    downloadButton(game),
  );
}

function askOlder() {
  const newer = past.games;
  ask(
    { type: "history", before: newer.at(-1)?.game },
    { history: ({ games, more }) => update(past, { games: [...newer, ...games], more }) },
  );
}

/** @type {Screen} */
export const learnScreen = {
  load(_, isBack) {
    const history = (/** @type {Events["history"]} */ { games, more }) => {
      // The older games that were asked for stay, unless there is a newer one.
      if (!isBack || games[0]?.game !== past.games[0]?.game) update(past, { games, more });
      askProgress(games[0]?.rules);
    };
    send({ type: "history" }, { history });
  },
  view: () =>
    h(
      "div.columns",
      h(
        "div.stack",
        card(
          "Practise",
          list(
            [
              row(
                "bot",
                "The bot",
                "Any level, with hints and a coach",
                button("Play", setUpSparring, { "aria-label": "Play the bot" }),
              ),
              row(
                "puzzles",
                "Puzzles",
                "Find the win, or the only defence",
                linkButton("Solve", "puzzles", { "aria-label": "Solve puzzles" }),
              ),
              row(
                "analysis",
                "Analysis board",
                "Try any moves, and see the best answers",
                linkButton("Open", "analysis", { "aria-label": "Open the analysis board" }),
              ),
            ],
            "",
          ),
        ),
        progressCard(),
      ),
      card(
        "Your games",
        list(past.games.map(pastRow), "None yet. Finish a game, and you can review it here."),
        past.more && button("Older games", askOlder, { class: "quiet" }),
      ),
    ),
};
