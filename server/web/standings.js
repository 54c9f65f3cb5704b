// A tournament's standings and pairings, and the ratings, for the page and the projector.

import { h } from "./dom.js";
import { after, countdown } from "./time.js";
import { nameOf, table, tag } from "./widgets.js";
import { halves, stageText } from "./words.js";

/** @import { Child } from "./dom.js" */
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
 * @property {string} [mark]
 *
 * @typedef {Tournament & { meetings: Meeting[], heard: number }} Followed
 */

/** News holds only the latest round and the games in progress. @param {Tournament} event @param {Followed} [before] @returns {Followed} */
export function follow(event, before) {
  const name = (/** @type {number} */ place) => event.players[place]?.name ?? "?";
  const told = event.pairings.map(({ x, o, ...rest }) => ({
    ...rest,
    x: name(x),
    o: o === undefined ? o : name(o),
  }));
  const earlier = before?.meetings.filter(({ round, over }) => round < event.round && over) ?? [];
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

/** The latest round, and any other game in progress. @param {Followed} tournament */
export const currentMeetings = ({ meetings, round }) =>
  meetings.filter((meeting) => !meeting.over || (round > 0 && meeting.round === round));

/** @type {Record<string, string>} */
const MARKS = { forfeit: "f", corrected: "*" };

/** @type {Record<string, string>} */
const TIE_BREAKS = {
  buchholz: "the opponents’ points (Buchholz)",
  direct_encounter: "the games between those who are level (Direct)",
  sonneborn_berger: "the opponents’ points weighted by the results (S-B)",
  wins: "more wins",
  losses: "fewer losses",
};

/** @param {Meeting} meeting */
export function scoreText({ o, result, over, mark = "" }) {
  if (o === undefined) return "bye";
  return (
    (result ? { x: "1–0", o: "0–1", draw: "½–½" }[result] : over ? "0–0" : "v") +
    (MARKS[mark] ?? "")
  );
}

/** What a player has from a game. @param {Meeting} meeting @param {string} name */
function share({ x, result, over, mark = "" }, name) {
  const side = name === x ? "x" : "o";
  const score = result === "draw" ? "½" : result === side ? "1" : over ? "0" : "…";
  return h("strong.share", score + (MARKS[mark] ?? ""));
}

/** @typedef {[string, (entrant: Entrant) => Child]} Column */

/** One for each opponent in a round robin, and in a Swiss one for each round. @param {Followed} tournament @returns {Column[]} */
function crossColumns({ players, meetings, format, round }) {
  const numbers = new Map(players.map(({ name }, index) => [name, index + 1]));
  /** @type {Map<string, Meeting[]>} */
  const games = new Map();
  const isGrid = format === "round_robin";
  for (const meeting of meetings) {
    for (const [name, opponent] of [
      [meeting.x, meeting.o],
      [meeting.o, meeting.x],
    ]) {
      const key = `${isGrid ? numbers.get(opponent ?? "") : meeting.round} ${name}`;
      games.set(key, [...(games.get(key) ?? []), meeting]);
    }
  }
  const cell = (/** @type {Meeting} */ meeting, /** @type {string} */ name) => {
    const opponent = name === meeting.x ? meeting.o : meeting.x;
    if (opponent === undefined) return h("small", "bye");
    const against = !isGrid && h("small", ` v${numbers.get(opponent)}`);
    return h("span.game", { title: `against ${opponent}` }, share(meeting, name), against);
  };
  const count = isGrid ? round && players.length : format === "swiss" ? round : 0;
  return Array.from({ length: count }, (_, index) => [
    `${isGrid ? "" : "R"}${index + 1}`,
    ({ name }) =>
      games.get(`${index + 1} ${name}`)?.map((meeting) => cell(meeting, name)) ??
      (isGrid ? players[index].name === name && h("span.self", "×") : "–"),
  ]);
}

/** @param {Followed} tournament @returns {Column[]} */
function tieBreakColumns({ tie_breaks, players }) {
  /** @type {Record<string, Column | false>} */
  const columns = {
    buchholz: ["Buchholz", ({ buchholz }) => halves(buchholz)],
    direct_encounter: players.some((each) => each.direct_encounter) && [
      "Direct",
      (each) => each.direct_encounter,
    ],
    sonneborn_berger: ["S-B", ({ sonneborn_berger }) => `${sonneborn_berger}`],
  };
  /** @type {Column} */
  const results = ["W-D-L", ({ wins, draws, losses }) => `${wins}-${draws}-${losses}`];
  return [...tie_breaks.map((name) => columns[name]).filter((column) => !!column), results];
}

/** @param {Entrant} entrant */
function statusOf({ withdrawn, missed, absence }) {
  if (withdrawn) return tag(missed === undefined ? "left" : "absent");
  return absence === "left_out" && tag("sits out");
}

/**
 * @param {Followed} tournament
 * @param {{ me?: string, cross?: boolean, tieBreaks?: number, from?: number, count?: number }} options
 */
export function standingsTable(tournament, { me, cross, tieBreaks, from = 0, count }) {
  const { players, round, state } = tournament;
  const games = cross ? crossColumns(tournament) : [];
  const columns = [...games, ...tieBreakColumns(tournament).slice(0, tieBreaks)];
  const hasPlaces = state !== "open" && (tournament.format !== "knockout" || round > 0);
  const rows = players.slice(from, count && from + count).map((entrant, index) => {
    const number = from + index + 1;
    // Opponents go by their rows, which a shared place does not show.
    const alias = games.length > 0 && entrant.place !== number && tag(`no. ${number}`);
    return {
      mine: entrant.name === me,
      cells: [
        hasPlaces ? entrant.place : number,
        [nameOf(entrant), alias, statusOf(entrant)],
        h("strong", halves(entrant.points)),
        ...columns.map(([, value]) => value(entrant)),
      ],
    };
  });
  return table(["#", "Player", "Points", ...columns.map(([name]) => name)], rows);
}

/** What a table’s signs mean. @param {Followed} tournament @param {boolean} cross */
export function tableKey({ format, meetings, tie_breaks }, cross) {
  const has = (/** @type {string} */ mark) => cross && meetings.some((each) => each.mark === mark);
  const sentences = [
    cross && format === "swiss" && "“1 v3” is a win against the player in row 3.",
    cross && format === "round_robin" && "Column 3 has the results against the player in row 3.",
    has("forfeit") && "f\u00a0is a forfeit.",
    has("corrected") && "*\u00a0was corrected by the organiser.",
    tie_breaks.length > 0 &&
      `Ties go by ${tie_breaks.map((name) => TIE_BREAKS[name] ?? name).join(", then ")}.`,
  ];
  return h("small", sentences.filter(Boolean).join(" "));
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
