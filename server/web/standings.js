// A tournament's standings and pairings, and the ratings, for the page and the projector.

import { h } from "./dom.js";
import { after, countdown } from "./time.js";
import { nameOf, table, tag } from "./widgets.js";
import { halves, stageText } from "./words.js";

/** @import { Entrant, Outcome, Rating, Standing, Tournament } from "./wire.js" */

/**
 * @typedef {object} Meeting A pairing by names, since places change from one event to the next.
 * @property {number} round
 * @property {string} x
 * @property {string} [o]
 * @property {number} [game]
 * @property {Outcome} [result]
 * @property {boolean} over
 * @property {boolean} deserted
 *
 * @typedef {Tournament & { meetings: Meeting[], heard: number }} Followed
 */

/** An event may hold only the latest round. @param {Tournament} event @param {Followed} [before] @returns {Followed} */
export function follow(event, before) {
  const name = (/** @type {number} */ place) => event.players[place]?.name ?? "?";
  const told = event.pairings.map(({ x, o, ...rest }) => ({
    ...rest,
    x: name(x),
    o: o === undefined ? o : name(o),
  }));
  const rounds = new Set([event.round, ...told.map(({ round }) => round)]);
  const earlier = before?.meetings.filter(({ round }) => !rounds.has(round)) ?? [];
  return { ...event, meetings: [...earlier, ...told], heard: after(0) };
}

/** @param {Followed} tournament */
export function progress(tournament) {
  const { next_round_ms, ends_in_ms, heard } = tournament;
  return [
    stageText(tournament),
    next_round_ms !== undefined && [" · next round in ", countdown(heard + next_round_ms)],
    ends_in_ms !== undefined && [" · ends in ", countdown(heard + ends_in_ms)],
  ];
}

/** The latest round, or an arena's games in progress. @param {Followed} tournament */
export const currentMeetings = ({ meetings, round }) =>
  meetings.filter((meeting) => meeting.round === round && (round > 0 || !meeting.over));

/** @param {Meeting} meeting */
export function scoreText({ o, result, over }) {
  if (o === undefined) return "bye";
  return result ? { x: "1–0", o: "0–1", draw: "½–½" }[result] : over ? "0–0" : "v";
}

/** @param {Meeting} meeting @param {string} name @param {Map<string, number>} places */
function crossCell({ x, o, result, over }, name, places) {
  if (o === undefined) return h("small", "bye");
  const [side, opponent] = name === x ? ["x", o] : ["o", x];
  const score = result === "draw" ? "½" : result === side ? "1" : over ? "0" : "…";
  return h(
    "span",
    { title: `against ${opponent}` },
    h("strong", score),
    h("small", ` v${places.get(opponent)}`),
  );
}

/**
 * @param {Followed} tournament
 * @param {{ me?: string, cross?: boolean, from?: number, count?: number }} options
 */
export function standingsTable(
  { players, meetings, format, round },
  { me, cross, from = 0, count = players.length },
) {
  const places = new Map(players.map(({ name }, index) => [name, index + 1]));
  const rounds = Array.from({ length: cross ? round : 0 }, (_, index) => index + 1);
  const met = new Map(
    meetings.flatMap((each) => [each.x, each.o].map((name) => [`${each.round} ${name}`, each])),
  );
  /** @type {[string, (entrant: Entrant) => string][]} */
  const columns = [
    ["Buchholz", ({ buchholz }) => halves(buchholz)],
    ["S-B", ({ sonneborn_berger }) => `${sonneborn_berger}`],
    ["W-D-L", ({ wins, draws, losses }) => `${wins}-${draws}-${losses}`],
  ];
  const first = { swiss: 0, round_robin: 1 }[format] ?? 2;
  const extras = columns.slice(first, cross ? undefined : first + 1);
  const rows = players.slice(from, from + count).map((entrant) => ({
    mine: entrant.name === me,
    cells: [
      places.get(entrant.name),
      [nameOf(entrant), entrant.withdrawn && tag(entrant.missed === undefined ? "left" : "absent")],
      h("strong", halves(entrant.points)),
      ...rounds.map((number) => {
        const meeting = met.get(`${number} ${entrant.name}`);
        return meeting ? crossCell(meeting, entrant.name, places) : "–";
      }),
      ...extras.map(([, value]) => value(entrant)),
    ],
  }));
  return table(
    [
      "#",
      "Player",
      "Points",
      ...rounds.map((number) => `R${number}`),
      ...extras.map(([name]) => name),
    ],
    rows,
  );
}

/** @param {Rating[]} players @param {string} [me] */
export const ratingsTable = (players, me) =>
  table(
    ["#", "Player", "Rating", "Games"],
    players.map((player, index) => ({
      mine: player.name === me,
      cells: [
        index + 1,
        nameOf(player),
        h("strong", player.rating, player.provisional && "?"),
        player.games,
      ],
    })),
  );

/** @param {Standing[]} players @param {string} [me] */
export const resultsTable = (players, me) =>
  table(
    ["#", "Player", "Won", "Drawn", "Lost"],
    players.map((player, index) => ({
      mine: player.name === me,
      cells: [index + 1, nameOf(player), h("strong", player.wins), player.draws, player.losses],
    })),
  );
