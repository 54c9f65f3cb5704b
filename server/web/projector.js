// A room's screen: how to join, live boards, the round and the standings. Nobody touches it, so long
// lists turn their own pages.

import { Board } from "./board.js";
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
import { counted, dotted, TICTACTOE, termsText, tournamentName } from "./words.js";

/** @import { Followed } from "./standings.js" */
/** @import { GameListing, Rating, Side, Standing, Terms } from "./wire.js" */

const PAGE_MS = 10_000;
const STANDINGS_ROWS = 10;
const PAIRING_ROWS = 6;
const MAX_BOARDS = 6;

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
    Object.assign(room, { house: { rules: TICTACTOE, ...house }, tournament: undefined });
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
        ? standingsTable(tournament, { from, count: STANDINGS_ROWS })
        : empty("Join, and tap Enter to take part."),
    ),
    pairings.length > 0 &&
      card(round ? `Round ${round}` : "Playing now", h("ul.pairings", pairings)),
  ];
}

function ladderCard() {
  if (room.ratings.length)
    return card("Ratings", ratingsTable(room.ratings.slice(0, STANDINGS_ROWS)));
  return (
    room.results.length > 0 && card("Results", resultsTable(room.results.slice(0, STANDINGS_ROWS)))
  );
}

function view() {
  const { games, tournament, count, playing, house } = room;
  const tables = tournament
    ? [
        tournamentCards(tournament),
        tournament.state !== "running" && tournament.players.length < 5 && ladderCard(),
      ]
    : ladderCard();
  return h(
    "main.projector",
    { class: games.length === 0 && "idle" },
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
