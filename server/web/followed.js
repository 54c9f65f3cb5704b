// The tournaments that this player has heard of, and their part in each.

import { app, link, notify, route, send } from "./app.js";
import { isPlaying, seat } from "./game.js";
import { kept } from "./kept.js";
import { seesLists } from "./room.js";
import { signal } from "./signal.js";
import { currentMeetings, follow } from "./standings.js";
import { tournamentName } from "./words.js";

/** @import { Followed, Meeting } from "./standings.js" */
/** @import { Tournament } from "./wire.js" */

/** @type {Map<number, Followed>} */
export const followed = new Map();

/** The latest tournament that the player has been told of. */
const told = kept("told", { tournament: 0 });

/** Asks for its whole cross table. @param {number} id */
export const load = (id) =>
  void send(
    { type: "tournament", tournament: id },
    { tournament: (whole) => followed.set(id, follow(whole)) },
  );

/** @param {number} id */
const isShown = (id) => ["tournament", "sheet"].includes(route().name) && route().id === id;

/** The number of a tournament’s game that waits while this player is in another. */
export function waitingGame() {
  if (!isPlaying() || seat.game?.tournament) return undefined;
  const isMine = (/** @type {Meeting} */ { x, o, over }) => !over && [x, o].includes(app.me?.name);
  return [...followed.values()].flatMap(currentMeetings).find(isMine)?.game;
}

function answerCall() {
  if (!seat.game?.level) return signal("call");
  notify("Your round has begun, so your game against the bot is given up.");
  send({ type: "resign" });
}

/** Whether there are results that only the whole cross table has. @param {Followed} before @param {Tournament} news */
const isBehind = (before, { round, corrections, pairings }) =>
  before.round !== round ||
  before.corrections !== corrections ||
  before.meetings.some(
    (each) => each.round < round && !each.over && !pairings.some(({ game }) => game === each.game),
  );

/** @param {Tournament} tournament */
const outline = ({ state, round, entrants, held, waiting, stopping, corrections }) =>
  `${[state, round, entrants, held, waiting, stopping, corrections]}`;

link.listen({
  tournament(event) {
    const id = event.tournament;
    const [before, wasCalled] = [followed.get(id), waitingGame()];
    followed.set(id, follow(event, before));
    if (waitingGame() && !wasCalled) answerCall();
    const isNews = !before && id !== told.tournament && event.state === "open";
    if (isNews && !seesLists() && !hasEntered(id) && !event.closed)
      notify(`${tournamentName(event)} is open for entries.`);
    if (isNews) told.tournament = id;
    if (before && isBehind(before, event) && isShown(id)) load(id);
  },
  // Before a round the organiser must see who has come or gone, which is no news of the tournament’s.
  players() {
    const shown = followed.get(route().id);
    if (
      app.me?.organiser &&
      shown &&
      isShown(shown.tournament) &&
      (shown.waiting || shown.state === "open")
    )
      load(shown.tournament);
  },
  // The lobby hears in full of one tournament only.
  tournaments({ tournaments }) {
    const listed = tournaments.find(({ tournament }) => isShown(tournament));
    const known = listed && followed.get(listed.tournament);
    if (known && outline(known) !== outline(listed)) load(known.tournament);
  },
});

/** @param {Tournament} [tournament] */
export const ownLine = (tournament) =>
  tournament?.players.find(({ name }) => name === app.me?.name);

/** @param {number} id */
export const hasEntered = (id) => ownLine(followed.get(id))?.withdrawn === false;

/** @param {Tournament} tournament */
export const startsGames = ({ state, stopping }) => state !== "finished" && !stopping;

/** What the player was withdrawn for missing, if anything. @param {Tournament} tournament */
function missed(tournament) {
  const round = ownLine(tournament)?.missed;
  return round === 0 ? "a game" : round && `round ${round}`;
}

/** The tournaments that go on without this player, who has yet to answer, each with the cause. */
export const missedTournaments = () =>
  [...followed.values()]
    .filter((each) => startsGames(each) && missed(each))
    .map((each) => ({
      tournament: each.tournament,
      closed: each.closed,
      text: `You missed ${missed(each)} of ${tournamentName(each)}, and are no longer paired`,
    }));
