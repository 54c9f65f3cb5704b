// What the organiser does with one tournament.

import { ask, notify } from "./app.js";
import { confirm, dialog, submit } from "./dialog.js";
import { h } from "./dom.js";
import { download } from "./download.js";
import { followed, startsGames } from "./followed.js";
import { gameValues, setUpTournament } from "./setup.js";
import { textInput } from "./typed.js";
import { button, card, empty, field, form, list, nameOf, row } from "./widgets.js";
import { counted, tournamentName } from "./words.js";

/** @import { Followed } from "./standings.js" */
/** @import { Entrant, Events } from "./wire.js" */

/** @type {Record<string, string>} */
const ABSENCES = { away: "Not connected", left_out: "Sits the next round out", knocked_out: "Out" };

/** @param {Followed} shown @param {Entrant} entrant */
function entrantRow(shown, entrant) {
  const [{ tournament, format, state }, { name, withdrawn, absence = "" }] = [shown, entrant];
  const request = (/** @type {object} */ flags) => ({
    type: "set_entry",
    tournament,
    name,
    ...flags,
  });
  const action = (/** @type {string} */ label, /** @type {() => unknown} */ act) =>
    button(label, act, { "aria-label": `${label}: ${name}` });
  const withdraw = () =>
    format === "knockout" && state !== "open"
      ? confirm({
          title: `Withdraw ${name}?`,
          text: "Their opponent goes through. Once the next round is drawn, that stays.",
          verb: "Withdraw them",
          request: request({ withdrawn: true }),
        })
      : ask(request({ withdrawn: true }));
  const hasRounds = format === "swiss" || format === "round_robin";
  return row(
    name,
    nameOf(entrant),
    withdrawn ? "Withdrawn" : ABSENCES[absence],
    withdrawn || absence === "left_out"
      ? action("Put back", () => ask(request({})))
      : hasRounds && action("Leave out", () => ask(request({ left_out: true }))),
    !withdrawn && absence !== "knocked_out" && action("Withdraw", withdraw),
  );
}

const openPlayers = dialog("entrants", (/** @type {number} */ tournament) => {
  const shown = followed.get(tournament);
  // By name, so that a result does not move another’s button under the finger.
  const byName = [...(shown?.players ?? [])].sort((a, b) => a.name.localeCompare(b.name));
  return {
    title: "Players",
    body: h(
      "div.stack",
      list(
        shown ? byName.map((entrant) => entrantRow(shown, entrant)) : [],
        "Nobody has entered yet.",
      ),
      form(
        "form.stack",
        ({ name }) => ask({ type: "set_entry", tournament, name }),
        field(
          "Someone else who has been here",
          textInput("entrant", { name: "name", required: true, placeholder: "Name" }),
        ),
        h("button.button", "Enter them"),
      ),
    ),
  };
});

/** Whether a round waits for the organiser, or the tournament itself does. @param {Followed} shown */
const mayStart = ({ state, waiting, held }) => state === "open" || (waiting && !held);

/** It names its round, so that it cannot start another after a second organiser has been quicker. */
const openStart = dialog(
  "start",
  (/** @type {{ tournament: number, round: number }} */ { tournament, round }) => {
    const shown = followed.get(tournament);
    const title = round ? `Start round ${round + 1}?` : "Start the tournament?";
    if (!shown) return { title, body: null };
    if (shown.round !== round || !mayStart(shown))
      return { title, body: empty("It does not wait to be started any more.") };
    const entered = shown.players.filter(
      ({ withdrawn, absence }) => !withdrawn && absence !== "knocked_out",
    );
    const absent = shown.format === "arena" ? [] : entered.filter(({ absence }) => absence);
    const players = counted(
      entered.filter(({ absence }) => absence !== "left_out").length,
      "player",
    );
    return {
      title,
      body: h(
        "div.stack",
        h("p", `${tournamentName(shown)} pairs its ${players}, and their games begin at once.`),
        absent.some(({ absence }) => absence === "away") &&
          h("p.warning", "One who is paired and does not come loses by forfeit."),
        absent.length > 0 &&
          list(
            absent.map((entrant) => entrantRow(shown, entrant)),
            "",
          ),
        button("Start now", () => submit({ type: "start_tournament", tournament }), {
          class: "primary large",
        }),
      ),
    };
  },
);

/** @param {Followed} shown */
function runningActions(shown) {
  const { tournament, round, state, held } = shown;
  const end = () =>
    confirm({
      title: `End ${tournamentName(shown)}?`,
      text: "Games in progress are played out, and then the standings are final. To go on another day, hold it instead.",
      verb: "End it",
      request: { type: "stop_tournament", tournament },
    });
  const hold = () => ask({ type: "hold_tournament", tournament, held: !held });
  return [
    mayStart(shown) &&
      button(round ? `Start round ${round + 1}` : "Start", () => openStart({ tournament, round }), {
        class: "primary",
      }),
    state !== "open" &&
      !mayStart(shown) &&
      button(held ? "Go on" : "Hold", hold, { class: held && "primary" }),
    button("Players", () => openPlayers(tournament)),
    button("End", end),
  ];
}

/** The server sends the games in parts. @param {number} tournament @param {boolean} standings */
function saveExport(tournament, standings) {
  /** @type {string[]} */
  const lines = [];
  const name = `inarow-tournament-${tournament}`;
  const onPart = (/** @type {Events["export"]} */ { content, next }) => {
    lines.push(...content.map((line) => `${line}\n`));
    if (next !== undefined) askFrom(next);
    else if (lines.length === 0) notify("It has no finished game yet.");
    // Without the byte-order mark, Excel misreads every name that is not ASCII.
    else if (standings) download(`${name}.csv`, "text/csv", `\ufeff${lines.join("")}`);
    else download(`${name}.jsonl`, "application/jsonl", lines.join(""));
  };
  const askFrom = (/** @type {number | undefined} */ after) =>
    ask({ type: "export", tournament, standings, after }, { export: onPart });
  askFrom(undefined);
}

/** @param {Followed} shown */
export function deskCard(shown) {
  const { tournament, state, format, rules, clock = "", start = "plain", entrants } = shown;
  const best = `${Math.min(8, 2 ** Math.floor(Math.log2(entrants)))}`;
  const playOff = () =>
    setUpTournament({
      format: "knockout",
      title: "",
      from: `${tournament}`,
      source: tournamentName(shown),
      best,
      ...gameValues({ rules, clock, start }),
    });
  return card(
    "Organiser",
    startsGames(shown) && h("div.actions.wrap", runningActions(shown)),
    state === "finished" &&
      format !== "knockout" &&
      entrants > 1 &&
      button("Knockout of the best", playOff, { icon: "cup" }),
    state !== "open" &&
      h(
        "div.actions.wrap",
        button("Table as CSV", () => saveExport(tournament, true), {
          class: "quiet",
          icon: "save",
        }),
        button("Games", () => saveExport(tournament, false), { class: "quiet", icon: "save" }),
      ),
  );
}
