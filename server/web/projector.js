// A room's screen: how to join, live boards, the round and the standings. Nobody touches it, so long
// lists turn their own pages.

import { Board } from "./board.js";
import { bracketParts, bracketView, podium } from "./bracket.js";
import { batched, h, render } from "./dom.js";
import { invitationView, loadInvitation } from "./invitation.js";
import { Link } from "./link.js";
import {
  currentMeetings,
  follow,
  progress,
  ratingsTable,
  resultsTable,
  scoreText,
  standingsTable,
} from "./standings.js";
import { after, clock } from "./time.js";
import { card, empty, stone } from "./widgets.js";
import { counted, dotted, roundName, termsText, tournamentName, winnersText } from "./words.js";

/** @import { Followed } from "./standings.js" */
/** @import { GameListing, Rating, Side, Standing, Terms } from "./wire.js" */

const PAGE_MS = 10_000;
const STANDINGS_ROWS = 10;
const PAIRING_ROWS = 6;
const MAX_BOARDS = 6;
/** A final table stands in columns, so that a club's is seen whole. */
const FINAL_ROWS = 12;
const FINAL_COLUMNS = 3;

const room = {
  /** @type {Terms} */
  house: {},
  count: 0,
  playing: 0,
  /** @type {(GameListing & { heard: number })[]} */
  games: [],
  /** @type {Followed | undefined} */
  tournament: undefined,
  /** @type {Rating[]} */
  ratings: [],
  /** @type {Standing[]} */
  results: [],
  page: 0,
};

const boards = Array.from({ length: MAX_BOARDS }, () => new Board());
const redraw = batched(() => render(document.body, view()));
const link = new Link(() => ({ name: "projector", kind: "screen" }), redraw);

function refresh() {
  link.send({ type: "ratings" });
  link.send({ type: "top" });
  // The host's address changes with its network.
  if (link.up) loadInvitation(redraw);
}

link.listen({
  welcome(house) {
    Object.assign(room, { house, tournament: undefined });
    link.send({ type: "follow", lists: true, boards: true });
    refresh();
  },
  players: ({ count }) => Object.assign(room, { count }),
  games: ({ games }) => Object.assign(room, { playing: games.length }),
  boards({ games }) {
    room.games = games.slice(0, MAX_BOARDS).map((game) => ({ ...game, heard: after(0) }));
  },
  tournament: (event) => Object.assign(room, { tournament: follow(event) }),
  ratings: ({ players }) => Object.assign(room, { ratings: players }),
  standings: ({ players }) => Object.assign(room, { results: players }),
});

/** The first row of the page that is due. @param {number} rows @param {number} each */
const pageStart = (rows, each) => (room.page % Math.max(1, Math.ceil(rows / each))) * each;

/** @param {(typeof room.games)[number]} game @param {number} place */
function liveBoard(game, place) {
  const { rules, moves = [], result, line } = game;
  const player = (/** @type {Side} */ side) => {
    const outcome = result === "draw" ? "Draw" : result === side && "Won";
    return h(
      "div.player",
      { class: (game.turn === side || result === side) && "acts" },
      stone(rules, side),
      h("strong.grow", h("bdi", game[side])),
      result ? outcome && h("span.clock", outcome) : clock(game, side, game.turn === side),
    );
  };
  boards[place].draw({ rules, moves, line });
  return h(
    "figure",
    h("div.fit", boards[place].element),
    h("figcaption", player("x"), player("o")),
  );
}

/** @param {Followed} tournament */
function tournamentCards(tournament) {
  const { players, state, round } = tournament;
  const meetings = state === "running" ? currentMeetings(tournament) : [];
  const first = pageStart(meetings.length, PAIRING_ROWS);
  const pairings = meetings
    .slice(first, first + PAIRING_ROWS)
    .map((meeting) =>
      h("li", h("bdi", meeting.x), h("strong", scoreText(meeting)), h("bdi", meeting.o)),
    );
  const from = pageStart(players.length, STANDINGS_ROWS);
  return [
    card(
      tournamentName(tournament),
      h("p.progress", progress(tournament)),
      players.length
        ? standingsTable(tournament, { from, count: STANDINGS_ROWS, tieBreaks: 1 })
        : empty("Join, and tap Enter to take part."),
    ),
    pairings.length > 0 && card(roundName(tournament, round), h("ul.pairings", pairings)),
  ];
}

/** @param {Followed} tournament */
function bracket(tournament) {
  // Under a podium there is room for the last three rounds.
  const isOver = tournament.winners.length > 0;
  const parts = isOver
    ? [{ from: Math.max(1, tournament.round - 2) }]
    : bracketParts(tournament, tournament.round);
  return bracketView(tournament, parts[room.page % parts.length]);
}

/** @param {Followed} tournament */
function finalTable(tournament) {
  const { length } = tournament.players;
  const columns = Math.min(Math.ceil(length / FINAL_ROWS), FINAL_COLUMNS);
  const count = Math.min(Math.ceil(length / columns), FINAL_ROWS);
  const first = pageStart(length, columns * count);
  const starts = Array.from({ length: columns }, (_, column) => first + column * count);
  const tables = starts
    .filter((from) => from < length)
    .map((from) => standingsTable(tournament, { from, count, tieBreaks: 1 }));
  return h("div.final", { class: `in-${columns}` }, tables);
}

/** A bracket, or the end of any tournament. @param {Followed} tournament */
const wideCard = (tournament) =>
  card(
    tournamentName(tournament),
    podium(tournament) ||
      h(
        "p.progress",
        tournament.state === "finished" ? winnersText(tournament) : progress(tournament),
      ),
    tournament.ties.length > 0 ? bracket(tournament) : finalTable(tournament),
  );

/** What stands beside the boards, how the screen is shared, and among how many boards. */
function layout() {
  const { tournament } = room;
  if (!tournament) return { tables: ladderCard(), boards: MAX_BOARDS };
  const { state, players, ties } = tournament;
  if (state === "finished" && players.length > 0)
    return { tables: wideCard(tournament), share: "wide ended", boards: 2 };
  if (state === "running" && ties.length > 0)
    return { tables: wideCard(tournament), share: "wide", boards: 4 };
  const ladder = state !== "running" && players.length < 5 && ladderCard();
  return { tables: [tournamentCards(tournament), ladder], boards: MAX_BOARDS };
}

function ladderCard() {
  if (room.ratings.length)
    return card("Ratings", ratingsTable(room.ratings.slice(0, STANDINGS_ROWS)));
  return (
    room.results.length > 0 && card("Results", resultsTable(room.results.slice(0, STANDINGS_ROWS)))
  );
}

function view() {
  const [{ count, playing, house }, { tables, share, boards: most }] = [room, layout()];
  const games = room.games.slice(0, most);
  return h(
    "main.projector",
    { class: share ?? (games.length === 0 && "idle") },
    h(
      "header",
      h("div.brand", h("img", { src: "/icon.svg", alt: "" }), "inarow"),
      h("h1", "Scan to play"),
      invitationView(),
      house.rules && h("p", termsText(house)),
      link.up
        ? h("p.empty", dotted(`${count} here`, counted(playing, "game")))
        : h("p.warning", { role: "alert" }, "The server does not answer. Reconnecting…"),
    ),
    games.length > 0 && h("div.boards", { class: `of-${games.length}` }, games.map(liveBoard)),
    tables && h("div.stack.tables", tables),
  );
}

setInterval(() => {
  room.page += 1;
  refresh();
  redraw();
}, PAGE_MS);

link.open();
redraw();
