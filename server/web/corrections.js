// The organiser gives a finished game another result, and its players hear of it.

import { app, ask, link, notify, send, update } from "./app.js";
import { confirm, dialog } from "./dialog.js";
import { h } from "./dom.js";
import { isPlaying } from "./game.js";
import { kept } from "./kept.js";
import { button, card, empty, list, row, versus } from "./widgets.js";
import { capital, dotted, moment, rulesName, verdict } from "./words.js";

/** @import { Screen } from "./app.js" */
/** @import { Events, Outcome, PastGame } from "./wire.js" */

/** @typedef {{ game: number, x: string, o: string }} Named */

/** What this player has yet to acknowledge. */
export const news = kept("corrections", {
  unread: /** @type {{ game: number, text: string }[]} */ ([]),
});

/** @param {number} game */
export const acknowledge = (game) =>
  update(news, { unread: news.unread.filter((each) => each.game !== game) });

link.listen({
  corrected(event) {
    const { game, x, o, result } = event;
    const text = `The organiser has corrected ${x} v ${o}: it is ${verdict(event, result)}`;
    acknowledge(game);
    news.unread.push({ game, text });
    if (isPlaying()) notify(`${text}.`);
  },
});

/** @param {PastGame} past */
const standing = ({ annulled, result }) => (annulled ? undefined : result);

/** @param {Named} named @param {Outcome} [result] */
function askToCorrect(named, result) {
  const { game, x, o } = named;
  const what = verdict(named, result);
  confirm({
    title: result ? `Make it ${what}?` : "Annul it?",
    text: `Game ${game}, ${x} v ${o}, will be ${what}. Points and ratings are counted again, both players are told, and pairings that were made stay.`,
    verb: result ? "Correct it" : "Annul it",
    request: { type: "set_result", game, result },
    outcome: `Game ${game} is now ${what}.`,
  });
}

/** @param {Named} named */
const askToReplay = ({ game, x, o }) =>
  confirm({
    title: `Play ${x} v ${o} again?`,
    text: "Their new game starts now. A point that was won by forfeit is taken back.",
    verb: "Start the game",
    request: { type: "replay_game", game },
    outcome: `${x} and ${o} have a new game.`,
  });

/** A game that was called off has no `past`. */
const openGame = dialog(
  "correct",
  (
    /** @type {{ named: Named, past?: PastGame, isUnplayed: boolean }} */ {
      named,
      past,
      isUnplayed,
    },
  ) => {
    const choice = (/** @type {string} */ label, /** @type {Outcome | undefined} */ result) =>
      past && standing(past) !== result && button(label, () => askToCorrect(past, result));
    return {
      title: `${named.x} v ${named.o}`,
      body: h(
        "div.stack",
        h(
          "p",
          `Game ${named.game} ${past ? `is ${verdict(past, standing(past))}` : "was called off"}.`,
        ),
        choice(`${past?.x} won`, "x"),
        choice(`${past?.o} won`, "o"),
        choice("Draw", "draw"),
        choice("Annul: it counts for nobody", undefined),
        isUnplayed && button("Play it again", () => askToReplay(named)),
      ),
    };
  },
);

/**
 * The game is looked up first, since swap2 may have changed its sides, and another organiser its result.
 * @param {Named} named
 * @param {boolean} isUnplayed Whether its pairing may be played again.
 */
export function correctButton({ game, x, o }, isUnplayed) {
  const history = (/** @type {Events["history"]} */ { games }) =>
    openGame({ named: { game, x, o }, past: games.find((each) => each.game === game), isUnplayed });
  const open = () => ask({ type: "history", everyone: true, before: game + 1 }, { history });
  return button("Correct", open, { "aria-label": `Correct game ${game}` });
}

/** A page of everyone’s games, below a number. */
const results = kept("results", {
  before: /** @type {number | undefined} */ (undefined),
  games: /** @type {PastGame[]} */ ([]),
  more: false,
});

/** @param {number} [before] */
function loadResults(before) {
  const history = (/** @type {Events["history"]} */ { games, more }) =>
    update(results, { before, games, more });
  if (app.me?.organiser) send({ type: "history", everyone: true, before }, { history });
}

link.listen({ done: () => location.hash === "#results" && loadResults(results.before) });

/** @param {PastGame} past */
function resultRow(past) {
  const { game, x, o, rules, ended_at, tournament, tournament_name, corrected_from } = past;
  const of = tournament_name ?? (tournament ? `tournament #${tournament}` : rulesName(rules));
  return row(
    game,
    versus(x, o),
    dotted(
      capital(verdict(past, standing(past))),
      corrected_from && "corrected",
      of,
      moment(ended_at),
      `game ${game}`,
    ),
    correctButton(past, false),
  );
}

/** @type {Screen} */
export const resultsScreen = {
  load: (_, isBack) => loadResults(isBack ? results.before : undefined),
  view: () =>
    h(
      "div.stack.single",
      card(
        "Everyone’s games",
        app.me?.organiser
          ? list(results.games.map(resultRow), "None has been finished yet.")
          : empty("These are for the organiser."),
        h(
          "div.actions",
          results.before && button("Latest games", () => loadResults(), { class: "quiet" }),
          results.more &&
            button("Older games", () => loadResults(results.games.at(-1)?.game), {
              class: "quiet",
            }),
        ),
      ),
    ),
};
