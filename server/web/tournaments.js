// The list of tournaments, and one tournament with its standings and cross table.

import { app, ask, go, link, notify, route, send } from "./app.js";
import { dialog, submit } from "./dialog.js";
import { h } from "./dom.js";
import { isPlaying, seat } from "./game.js";
import { kept } from "./kept.js";
import { room, seesLists } from "./room.js";
import { setUpTournament } from "./setup.js";
import { signal } from "./signal.js";
import { currentMeetings, follow, progress, scoreText, standingsTable } from "./standings.js";
import { button, card, empty, linkButton, list, row } from "./widgets.js";
import { counted, dotted, stageText, termsText, tournamentName } from "./words.js";

/** @import { Screen } from "./app.js" */
/** @import { Followed, Meeting } from "./standings.js" */
/** @import { Entrant, Tournament } from "./wire.js" */

/** @type {Map<number, Followed>} */
const followed = new Map();

/** The latest tournament that the player has been told of. */
const told = kept("told", { tournament: 0 });

/** @param {number} tournament */
const load = (tournament) => void send({ type: "tournament", tournament });

/** @param {number} id */
const isShown = (id) => route().name === "tournament" && route().id === id;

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

link.listen({
  tournament(event) {
    const id = event.tournament;
    const [before, wasCalled] = [followed.get(id), waitingGame()];
    followed.set(id, follow(event, before));
    if (waitingGame() && !wasCalled) answerCall();
    const isNews = !before && id !== told.tournament && event.state === "open";
    if (isNews && !seesLists() && !hasEntered(id))
      notify(`${tournamentName(event)} is open for entries.`);
    if (isNews) told.tournament = id;
    // The last results of a round may come only with the whole cross table.
    if (before && before.round !== event.round && isShown(id)) load(id);
  },
  // The lobby hears in full only of the latest one.
  tournaments({ tournaments }) {
    for (const { tournament } of tournaments.slice(1)) if (isShown(tournament)) load(tournament);
  },
});

/** @param {number} id */
const hasEntered = (id) =>
  followed.get(id)?.players.some(({ name, withdrawn }) => name === app.me?.name && !withdrawn);

/** @param {Tournament} tournament */
const takesEntries = ({ state, stopping }) => state !== "finished" && !stopping;

/** What the player was withdrawn for missing, if anything. @param {Tournament} tournament */
function missed({ players }) {
  const round = players.find(({ name }) => name === app.me?.name)?.missed;
  return round === 0 ? "a game" : round && `round ${round}`;
}

/** The tournaments that go on without this player, who has yet to answer, each with the cause. */
export const missedTournaments = () =>
  [...followed.values()]
    .filter((each) => takesEntries(each) && missed(each))
    .map((each) => ({
      tournament: each.tournament,
      text: `You missed ${missed(each)} of ${tournamentName(each)}, and are no longer paired`,
    }));

/** @param {Tournament} listed */
export function tournamentRow(listed) {
  const { tournament, entrants } = listed;
  const to = `tournament/${tournament}`;
  const enter = () => ask({ type: "enter", tournament }, { tournament: () => go(to) });
  return row(
    tournament,
    h("a", { href: `#${to}` }, tournamentName(listed)),
    dotted(stageText(listed), counted(entrants, "player"), termsText(listed)),
    takesEntries(listed) && !hasEntered(tournament)
      ? button("Enter", enter, { class: "primary" })
      : linkButton("Standings", to),
  );
}

/** @param {Entrant[]} players Best first. */
function winners(players) {
  const score = (/** @type {Entrant} */ each) =>
    `${[each.points, each.buchholz, each.sonneborn_berger, each.wins]}`;
  const names = players.filter((each) => score(each) === score(players[0])).map(({ name }) => name);
  if (!players[0]?.points) return "It ended before any result.";
  return names.length > 1 ? `${names.join(", ")} share first place.` : `${names[0]} won.`;
}

/** @param {Followed} shown */
function advice({ tournament, state, players, format, stopping }) {
  if (state === "finished") return winners(players);
  if (stopping) return "No more games will start. The standings are final when these end.";
  if (!hasEntered(tournament))
    return state === "open" ? "Enter now to play from the start." : "You can still enter.";
  if (state === "open")
    return "You are in. Your first game opens by itself when the organiser starts.";
  return format === "arena"
    ? "You are in. Your next game opens by itself, unless you are playing another."
    : "You are in. Your next game opens by itself with the next round.";
}

const openEnd = dialog("end tournament", (/** @type {number} */ tournament) => ({
  title: "End the tournament?",
  body: h(
    "div.stack",
    h("p", "Games in progress are played out, and then the standings are final."),
    button("End it", () => submit({ type: "stop_tournament", tournament }), { class: "danger" }),
  ),
}));

/** @param {Followed} shown */
function actions({ tournament, state }) {
  const sender = (/** @type {string} */ type) => () => ask({ type, tournament });
  const organises = app.me?.organiser;
  return h(
    "div.actions",
    hasEntered(tournament)
      ? button("Withdraw", sender("withdraw"))
      : button("Enter", sender("enter"), { class: "primary" }),
    organises &&
      state === "open" &&
      button("Start", sender("start_tournament"), { class: "primary" }),
    organises && button("End", () => openEnd(tournament)),
  );
}

/** @param {Meeting} meeting */
function meetingRow(meeting) {
  const { x, o, game, over, deserted } = meeting;
  const link = over
    ? linkButton("Review", `review/${game}`)
    : !isPlaying() && linkButton("Watch", `watch/${game}`);
  return row(
    x,
    [h("bdi", x), h("span.versus", ` ${scoreText(meeting)} `), h("bdi", o)],
    deserted && "Both are away, and the game waits",
    game && link,
  );
}

/** @type {Screen} */
export const tournamentScreen = {
  load,
  view(id) {
    const shown = followed.get(id);
    if (!shown)
      return h(
        "div.card.narrow",
        empty("That tournament is not here."),
        linkButton("All tournaments", "tournaments"),
      );
    const meetings = currentMeetings(shown);
    return h(
      "div.stack.single",
      h(
        "section.card.hero",
        h("small", termsText(shown)),
        h("h1", tournamentName(shown)),
        h("strong", progress(shown)),
        h("p", { role: "status" }, advice(shown)),
        takesEntries(shown) && actions(shown),
      ),
      card(
        "Standings",
        shown.players.length
          ? standingsTable(shown, { me: app.me?.name, cross: true })
          : empty("Nobody has entered yet."),
        shown.round > 0 &&
          h(
            "small",
            "“1 v3” is a win against the player now third. Ties go by the opponents’ points: their sum (Buchholz), and that sum weighted by the results (S-B).",
          ),
      ),
      meetings.length > 0 &&
        card(
          shown.round ? `Round ${shown.round}` : "Playing now",
          list(meetings.map(meetingRow), ""),
        ),
    );
  },
};

/** @type {Screen} */
export const tournamentsScreen = {
  view() {
    const organises = app.me?.organiser;
    const none = organises
      ? "None yet. Open one, and everyone here can enter."
      : "None yet. When the organiser opens one, you can enter it here.";
    return h(
      "div.stack.single",
      card(
        "Tournaments",
        list(room.tournaments.map(tournamentRow), none),
        organises && button("New tournament", setUpTournament, { class: "primary", icon: "cup" }),
      ),
    );
  },
};
