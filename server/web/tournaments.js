// The list of tournaments, and one tournament with its standings and cross table.

import { app, ask, go, update } from "./app.js";
import { bracketView, podium } from "./bracket.js";
import { correctButton } from "./corrections.js";
import { deskCard } from "./desk.js";
import { confirm } from "./dialog.js";
import { h } from "./dom.js";
import { followed, hasEntered, load, ownLine, startsGames } from "./followed.js";
import { isPlaying } from "./game.js";
import { kept } from "./kept.js";
import { room } from "./room.js";
import { setUpTournament } from "./setup.js";
import { currentMeetings, progress, scoreText, standingsTable, tableKey } from "./standings.js";
import { button, card, empty, linkButton, list, row, versus } from "./widgets.js";
import {
  counted,
  dotted,
  roundName,
  stageText,
  tournamentName,
  tournamentTerms,
  winnersText,
} from "./words.js";

/** @import { Screen } from "./app.js" */
/** @import { Followed, Meeting } from "./standings.js" */
/** @import { Tournament } from "./wire.js" */

/** An earlier round that the player has turned back to. */
const turned = kept("turned", { tournament: 0, round: 0 });

/** @param {Tournament} listed */
export function tournamentRow(listed) {
  const { tournament, entrants } = listed;
  const to = `tournament/${tournament}`;
  const enter = () => ask({ type: "enter", tournament }, { tournament: () => go(to) });
  return row(
    tournament,
    h("a", { href: `#${to}` }, tournamentName(listed)),
    dotted(stageText(listed), counted(entrants, "player"), tournamentTerms(listed)),
    startsGames(listed) && !listed.closed && !hasEntered(tournament)
      ? button("Enter", enter, { class: "primary" })
      : linkButton("Standings", to),
  );
}

/** @param {Followed} shown */
function advice(shown) {
  const { tournament, state, format, stopping, closed, held, manual } = shown;
  const absence = ownLine(shown)?.absence;
  if (state === "finished") return winnersText(shown);
  if (stopping) return "No more games will start. The standings are final when these end.";
  if (absence === "knocked_out") return "You are out.";
  if (!hasEntered(tournament) && closed) return "It takes no more entries.";
  if (!hasEntered(tournament))
    return state === "open" ? "Enter now to play from the start." : "You can still enter.";
  if (absence === "left_out") return "The organiser has you sit the next round out.";
  if (state === "open" || held || manual)
    return `You are in. Your ${state === "open" ? "first" : "next"} game opens by itself when the organiser starts it.`;
  return format === "arena"
    ? "You are in. Your next game opens by itself, unless you are playing another."
    : "You are in. Your next game opens by itself with the next round.";
}

/** @param {Followed} shown */
function entryButton(shown) {
  const { tournament, closed, state } = shown;
  if (!startsGames(shown) || ownLine(shown)?.absence === "knocked_out") return null;
  if (!hasEntered(tournament))
    return (
      !closed && button("Enter", () => ask({ type: "enter", tournament }), { class: "primary" })
    );
  const request = { type: "withdraw", tournament };
  const warning = {
    title: `Leave ${tournamentName(shown)}?`,
    text: "Your opponent goes through, and you cannot enter again.",
    verb: "Leave it",
    request,
  };
  return button("Withdraw", () => (closed && state !== "open" ? confirm(warning) : ask(request)));
}

/** @param {Meeting} meeting */
function meetingRow(meeting) {
  const { x, o, game, over, result, deserted, mark } = meeting;
  const link = over
    ? result && mark !== "forfeit" && linkButton("Review", `review/${game}`)
    : !isPlaying() && linkButton("Watch", `watch/${game}`);
  return row(
    game ?? x,
    versus(x, o, scoreText(meeting)),
    dotted(
      deserted && "Both are away, and the game waits",
      mark === "forfeit" && "By forfeit",
      mark === "corrected" && (result ? "Corrected" : "Annulled"),
    ),
    game && link,
    game &&
      over &&
      app.me?.organiser &&
      correctButton({ game, x, o: o ?? "" }, !result || mark === "forfeit"),
  );
}

/** @param {Followed} shown */
function roundCard(shown) {
  const { tournament, round: latest } = shown;
  const round = (turned.tournament === tournament && turned.round) || latest;
  const meetings =
    round === latest
      ? currentMeetings(shown)
      : shown.meetings.filter((each) => each.round === round);
  const turn = (
    /** @type {string} */ label,
    /** @type {"back" | "next"} */ icon,
    /** @type {number} */ to,
  ) =>
    button(label, () => update(turned, { tournament, round: to < latest ? to : 0 }), {
      class: "bare",
      icon,
      disabled: to < 1 || to > latest,
      "data-repeats": true,
    });
  return (
    (meetings.length > 0 || latest > 1) &&
    h(
      "section.card",
      { "aria-label": "Games" },
      h(
        "div.row",
        h("h2.grow", roundName(shown, round)),
        latest > 1 && [
          turn("Earlier round", "back", round - 1),
          turn("Later round", "next", round + 1),
        ],
      ),
      list(meetings.map(meetingRow), "No game was played."),
    )
  );
}

/** @param {Followed} shown */
function standingsCard(shown) {
  const [me, { players, round, ties }] = [app.me?.name, shown];
  if (round > 0 && ties.length > 0) {
    const key =
      "A tie is two games. If they are level it gets up to two shorter pairs, and then goes to the higher seed.";
    return card("Bracket", bracketView(shown, { me }), h("small", key));
  }
  return card(
    "Standings",
    players.length ? standingsTable(shown, { me, cross: true }) : empty("Nobody has entered yet."),
    shown.state !== "open" && tableKey(shown, true),
  );
}

export const noSuchTournament = () =>
  h(
    "div.card.narrow",
    empty("That tournament is not here."),
    linkButton("All tournaments", "tournaments"),
  );

/** @type {Screen} */
export const tournamentScreen = {
  load,
  view(id) {
    const shown = followed.get(id);
    if (!shown) return noSuchTournament();
    const print =
      shown.players.length > 0 && linkButton("Print", `sheet/${id}`, { class: "quiet" });
    return h(
      "div.stack.single",
      h(
        "section.card.hero",
        h("small", tournamentTerms(shown)),
        h("h1", tournamentName(shown)),
        h("strong", progress(shown)),
        h("p", { role: "status" }, advice(shown)),
        podium(shown),
        h("div.actions", entryButton(shown), print),
      ),
      app.me?.organiser && deskCard(shown),
      standingsCard(shown),
      roundCard(shown),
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
        organises && [
          button("New tournament", () => setUpTournament({ title: "", from: "" }), {
            class: "primary",
            icon: "cup",
          }),
          linkButton("Correct a result", "results", { class: "quiet" }),
        ],
      ),
    );
  },
};
