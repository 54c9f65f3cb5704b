// The wire's values in words for people.

import { parseRules, sideName } from "./board.js";

/** @import { Ending, Game, Outcome, Side, Terms, Tournament } from "./wire.js" */

export const TICTACTOE = "3,3,3";
export const CONNECT4 = "7,6,4,gravity";
export const GOMOKU = "15,15,5";

/** @type {Record<string, string>} */
export const RULE_SETS = {
  [TICTACTOE]: "Tic-tac-toe",
  [CONNECT4]: "Connect Four",
  [GOMOKU]: "Gomoku",
  "15,15,5,exact": "Standard",
  "15,15,5,renju": "Renju",
  "15,15,5,caro": "Caro",
};

/** @type {Record<string, string>} */
export const FORMATS = {
  swiss: "Swiss",
  round_robin: "Round robin",
  knockout: "Knockout",
  arena: "Arena",
};

/** @type {Record<string, string>} */
const VARIANTS = {
  gravity: "Tap a column, and your disc falls to its lowest free cell.",
  exact: "Six or more win nothing.",
  renju: "Black may not make two open threes, two fours, or six in a row: × marks those points.",
  caro: "Five that are blocked at both ends win nothing, and nor do six.",
  "caro-overline": "Five that are blocked at both ends win nothing, but six do.",
};

/** @type {Record<string, string>} */
const STARTS = { swap2: "swap2", balanced: "even opening" };

export const BIAS = "Whoever moves first is favoured here. For a fair game, open by swap2.";

/** @param {Side} side @returns {Side} */
export const other = (side) => (side === "x" ? "o" : "x");

/** Joins what is there with dots. @param {unknown[]} parts */
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {number} points */
export const halves = (points) => `${points}`.replace(/^0\.5$|\.5$/, "½");

/** @param {string} rules */
export function rulesName(rules) {
  const { width, height, run, variant } = parseRules(rules);
  const kind = variant === "gravity" ? `${run} in a row with gravity` : variant;
  return RULE_SETS[rules] ?? `${width}×${height}, ${kind || `${run} in a row`}`;
}

/** @param {string} rules */
export function rulesText(rules) {
  const { width, height, run, variant } = parseRules(rules);
  const longer = run < Math.max(width, height) ? "A longer line wins too." : "";
  return `Get ${run} in a row to win. ${VARIANTS[variant] ?? longer}`.trim();
}

/** With its units, since `5+3` is seconds on the wire and minutes on chess sites. @param {string} clock */
export function clockName(clock) {
  const [initial, increment] = clock.split("+").map(Number);
  const time = initial % 60 ? `${initial} s` : `${initial / 60} min`;
  return (increment ? `${time} + ${increment} s` : time).replaceAll(" ", "\u00a0");
}

/** The coach says X and O, which a board of stones or discs does not show. @param {string} rules @param {string} text */
export const inColours = (rules, text) =>
  text.replace(/\b[XO]\b/g, (side) => sideName(rules, side === "X" ? "x" : "o"));

/** @param {Terms} terms */
export const conditions = ({ clock, start = "" }) => [clock && clockName(clock), STARTS[start]];

/** @param {Terms} terms */
export const termsText = (terms) =>
  dotted(terms.rules ? rulesName(terms.rules) : "Any game", ...conditions(terms));

/** @param {Game & { you?: Side }} game @param {Ending} ending @returns {[string, string]} */
export function endingText(game, ending) {
  const [title, why] = outcomeText(game, ending);
  return [title, ending.unrated ? `${why} A player had yet to move, so it is not rated.` : why];
}

/** @param {Game & { you?: Side }} game @param {Ending} ending @returns {[string, string]} */
function outcomeText(game, { result, reason, note }) {
  if (result === "draw") {
    const why = { full: "No move is left.", abandoned: "Neither player came back." }[reason];
    return ["Draw", note ?? why ?? "The players agreed."];
  }
  const who = (/** @type {Side} */ side) => (side === game.you ? "You" : game[side]);
  const loser = who(other(result));
  const why = {
    line: `${sideName(game.rules, result)} made ${parseRules(game.rules).run} in a row.`,
    resign: `${loser} resigned.`,
    time: `${loser} ran out of time.`,
    abandoned: `${loser} left, and did not come back.`,
  }[reason];
  return [`${who(result)} won`, note ?? why ?? `${loser} forfeited.`];
}

/** What a game counts as. @param {{ x: string, o: string }} game @param {Outcome} [result] */
export const verdict = (game, result) =>
  result === "draw" ? "a draw" : result ? `a win for ${game[result]}` : "annulled";

/** @param {number} seconds Since 1970. */
export const moment = (seconds) =>
  new Date(seconds * 1000).toLocaleString([], {
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
  });

/** @param {Tournament} tournament */
export const tournamentName = ({ name, format, tournament }) =>
  name ?? `${FORMATS[format] ?? "Tournament"} #${tournament}`;

/** With the format, unless the name says it. @param {Tournament} tournament */
export const tournamentTerms = (tournament) =>
  dotted(
    tournament.double ? "Double round robin" : tournament.name && FORMATS[tournament.format],
    termsText(tournament),
  );

/** @param {Tournament} tournament @param {number} round */
export function roundName({ format, rounds = 0 }, round) {
  const last = format === "knockout" ? ["Final", "Semi-finals", "Quarter-finals"] : [];
  return last[rounds - round] ?? (round ? `Round ${round}` : "Playing now");
}

/** @param {Tournament} tournament */
export function stageText({ state, round, rounds, stopping, held, waiting, closed }) {
  if (state === "open") return closed ? "About to start" : "Open for entries";
  if (state === "finished") return "Finished";
  if (stopping) return "Last games";
  const stage = round ? `Round ${round}${rounds ? ` of ${rounds}` : ""}` : "Under way";
  return held ? dotted(round && stage, "On hold") : waiting ? `${stage} is over` : stage;
}

/** @param {Tournament} tournament */
export function winnersText({ winners }) {
  if (winners.length > 1) return `${winners.join(", ")} share first place.`;
  return winners.length ? `${winners[0]} won.` : "It ended without a winner.";
}
