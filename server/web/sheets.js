// A tournament on paper: its standings, its cross table or bracket, and a round's pairings.

import { update } from "./app.js";
import { allBracketParts, bracketView } from "./bracket.js";
import { h } from "./dom.js";
import { followed, load } from "./followed.js";
import { kept } from "./kept.js";
import { scoreText, standingsTable, tableKey } from "./standings.js";
import { noSuchTournament } from "./tournaments.js";
import { button, chips, linkButton, table } from "./widgets.js";
import {
  dotted,
  roundName,
  stageText,
  tournamentName,
  tournamentTerms,
  winnersText,
} from "./words.js";

/** @import { Screen } from "./app.js" */
/** @import { Followed } from "./standings.js" */

/** With more columns of results than these, the paper is turned, and then the print is small. */
const UPRIGHT = { swiss: 7, round_robin: 12 };
const LARGE_PRINT = { swiss: 11, round_robin: 18 };

/** Round 0 is the latest. */
const chosen = kept("sheet", { kind: "standings", round: 0 });

/** @param {Followed} shown @param {number} round */
function pairings({ meetings, start, players }, round) {
  const own = meetings.filter((meeting) => meeting.round === round);
  const rows = own.map((meeting, index) => ({
    cells: [
      index + 1,
      h("bdi", meeting.x),
      meeting.over && scoreText(meeting),
      h("bdi", meeting.o),
    ],
  }));
  const paired = new Set(own.flatMap(({ x, o }) => [x, o]));
  const resting = players.filter(
    ({ name, withdrawn, absence }) => !paired.has(name) && !withdrawn && absence !== "knocked_out",
  );
  return [
    table(
      start === "swap2"
        ? ["Board", "Opens", "Result", "Chooses"]
        : ["Board", "Moves first", "Result", "Moves second"],
      rows,
    ),
    resting.length > 0 && h("p", `Not paired: ${resting.map(({ name }) => name).join(", ")}`),
  ];
}

/** @param {Followed} shown @returns {[string, string][]} */
function kinds({ format, round }) {
  if (round === 0) return [["standings", "Standings"]];
  return [
    ["standings", "Standings"],
    format === "knockout" ? ["bracket", "Bracket"] : ["cross", "Cross table"],
    ["pairings", "Pairings"],
  ];
}

/** @param {Followed} shown */
function crossSize({ format, players, round }) {
  const [key, columns] =
    format === "swiss"
      ? /** @type {const} */ (["swiss", round])
      : /** @type {const} */ (["round_robin", players.length]);
  return columns > LARGE_PRINT[key] ? "turned fine" : columns > UPRIGHT[key] ? "turned" : "";
}

/** @param {Followed} shown @param {string} kind @param {number} round */
function content(shown, kind, round) {
  if (kind === "pairings") return pairings(shown, round);
  if (kind === "bracket") return allBracketParts(shown).map((part) => bracketView(shown, part));
  const cross = kind === "cross";
  return [standingsTable(shown, { cross }), tableKey(shown, cross)];
}

/** @type {Screen} */
export const sheetScreen = {
  load(id, isBack) {
    if (!isBack) chosen.round = 0;
    load(id);
  },
  view(id) {
    const shown = followed.get(id);
    if (!shown) return noSuchTournament();
    const [kind, label] = kinds(shown).find(([each]) => each === chosen.kind) ?? kinds(shown)[0];
    const round = chosen.round || shown.round;
    const rounds = Array.from(
      { length: shown.round },
      (_, index) => /** @type {[string, string]} */ ([`${index + 1}`, `${index + 1}`]),
    );
    const stage = shown.state === "finished" ? winnersText(shown) : stageText(shown);
    return h(
      "div.stack",
      h(
        "section.card.unprinted",
        chips("What to print", kinds(shown), kind, (value) => update(chosen, { kind: value })),
        kind === "pairings" &&
          chips("Round", rounds, `${round}`, (value) => update(chosen, { round: Number(value) })),
        h(
          "div.actions",
          linkButton("Back", `tournament/${id}`),
          button("Print", () => print(), { class: "primary" }),
        ),
      ),
      h(
        "article.card.paper",
        { class: `${kind}-sheet ${kind === "cross" ? crossSize(shown) : ""}` },
        h("h1", tournamentName(shown)),
        h(
          "p",
          dotted(tournamentTerms(shown), new Date().toLocaleDateString([], { dateStyle: "long" })),
        ),
        h(
          "h2",
          kind === "pairings" ? dotted(label, roundName(shown, round)) : dotted(label, stage),
        ),
        content(shown, kind, round),
      ),
    );
  },
};
