// The first screen: start a game, take up someone's seek, or watch.

import { app, ask, go } from "./app.js";
import { h } from "./dom.js";
import { isMyTurn, isPlaying } from "./game.js";
import { chatCard, invite, peopleCard, wantedCard } from "./people.js";
import { pickedRules, picturesView } from "./pictures.js";
import { own, room, seek } from "./room.js";
import { setUpSeek, setUpSparring, usualLevel } from "./setup.js";
import { countdown } from "./time.js";
import { begin, isUnderWay } from "./together.js";
import { tournamentRow } from "./tournaments.js";
import { button, card, dots, linkButton, list, row, versus } from "./widgets.js";
import { conditions, counted, dotted, rulesName, rulesText, termsText } from "./words.js";

/** @import { Screen } from "./app.js" */

const wide = matchMedia("(min-width: 860px)");

function hero() {
  const { seeking } = own;
  if (isPlaying()) {
    return [
      h("h1", isMyTurn() ? "It is your move" : "You have a game going"),
      linkButton("Back to your game", "table", { class: "primary large" }),
    ];
  }
  if (seeking) {
    const { request } = seeking;
    const friend = request?.joins
      ? "Your friend is away for a moment, and the game starts when they are back."
      : "Your friend taps Other game, then Join a room, and gives that name.";
    const until = seeking.room
      ? `You are in the room “${seeking.room}”. ${friend}`
      : seeking.botAt
        ? ["If nobody comes, the bot plays you in ", countdown(seeking.botAt), "."]
        : "The game starts as soon as someone takes it up.";
    return [
      h("small", request?.rules ? termsText({ ...app.me, ...request }) : "A private game"),
      h("h1", { role: "status" }, "Looking for an opponent", dots()),
      h("p", until),
      h(
        "div.actions",
        button("Cancel", () => ask({ type: "cancel" })),
        button("Invite", invite, { icon: "people" }),
      ),
    ];
  }
  const named = app.me?.rules;
  const rules = named ?? pickedRules();
  const game = { rules, clock: app.me?.clock, start: app.me?.start ?? "plain" };
  const together = () => (isUnderWay() ? go("together") : ask(...begin(rules)));
  return [
    h("small", dotted(named ? "The house’s game" : "Pick a game", ...conditions(app.me ?? {}))),
    named
      ? [h("h1", rulesName(rules)), h("p", rulesText(rules))]
      : [h("h1.unseen", "Play"), picturesView()],
    button("Play", () => ask(...seek({ ...game, level: usualLevel() })), {
      class: "primary large",
      icon: "play",
    }),
    h(
      "div.actions",
      button("Play the bot", setUpSparring, { icon: "bot" }),
      button("Other game", setUpSeek, { icon: "sliders" }),
    ),
    button(isUnderWay() ? "Back to your game for two" : "Two at this device", together, {
      icon: "people",
    }),
  ];
}

function seeksCard() {
  const rows = room.seeks
    .filter(({ name }) => name !== app.me?.name)
    .map(({ name, seek, opening, ...terms }) =>
      row(
        seek,
        h("bdi", name),
        dotted(termsText(terms), opening && `from ${counted(opening, "set move")}`),
        !isPlaying() &&
          button("Play", () => ask({ type: "take", seek }), {
            class: "primary",
            "aria-label": `Play ${name}`,
          }),
      ),
    );
  return card(
    "Waiting for an opponent",
    list(
      rows,
      own.seeking ? "Nobody but you." : "Nobody yet. Tap Play, and others will see you here.",
    ),
  );
}

function gamesCard() {
  const rows = room.games.map((game) =>
    row(
      game.game,
      versus(game.x, game.o),
      dotted(termsText(game), counted(game.plies, "move")),
      !isPlaying() &&
        linkButton("Watch", `watch/${game.game}`, { "aria-label": `Watch ${game.x} v ${game.o}` }),
    ),
  );
  return card("Games to watch", list(rows, "No game is on. Start the first one."));
}

/** @type {Screen} */
export const lobbyScreen = {
  view() {
    const live = room.tournaments.filter(({ state }) => state !== "finished");
    if (wide.matches) own.unread = 0;
    return h(
      "div.columns",
      h(
        "div.stack",
        h("section.card.hero", hero()),
        live.length > 0 && card("Tournament", list(live.map(tournamentRow), "")),
        seeksCard(),
        gamesCard(),
      ),
      wide.matches && h("div.stack", wantedCard(), peopleCard(), chatCard()),
    );
  },
};

wide.addEventListener("change", () => app.draw());
