// The page's frame: the bars, and the screen that the address names.

import { app, isPersonal, link, redraw, route } from "./app.js";
import { bannersView } from "./banners.js";
import { takeCode } from "./codes.js";
import { resultsScreen } from "./corrections.js";
import { closeDialog, dialogView } from "./dialog.js";
import { h, render } from "./dom.js";
import { entry, entryView, join } from "./entry.js";
import { isMyTurn, isPlaying, leaveTable } from "./game.js";
import { keepAll, kept } from "./kept.js";
import { keyboard } from "./keyboard.js";
import { learnScreen } from "./learn.js";
import { lobbyScreen } from "./lobby.js";
import { peopleScreen } from "./people.js";
import { puzzleScreen } from "./puzzle.js";
import { ratingsScreen } from "./ratings.js";
import { reviewScreen } from "./review.js";
import { followLobby, own, room } from "./room.js";
import { settingsScreen } from "./settings.js";
import { sheetScreen } from "./sheets.js";
import { studyScreen } from "./study.js";
import { tableScreen } from "./table.js";
import { noteChanges } from "./taps.js";
import { togetherScreen } from "./together.js";
import { tournamentScreen, tournamentsScreen } from "./tournaments.js";
import { icon, linkButton } from "./widgets.js";
import { capital, dotted } from "./words.js";

/** @import { Screen } from "./app.js" */
/** @import { Icon } from "./widgets.js" */

/** Each route's screen, and the tab that it belongs to. @type {Map<string, [Screen, string]>} */
const ROUTES = new Map([
  ["play", [lobbyScreen, "play"]],
  ["table", [tableScreen, "play"]],
  ["watch", [tableScreen, "play"]],
  ["together", [togetherScreen, "play"]],
  ["people", [peopleScreen, "people"]],
  ["tournaments", [tournamentsScreen, "tournaments"]],
  ["tournament", [tournamentScreen, "tournaments"]],
  ["sheet", [sheetScreen, "tournaments"]],
  ["results", [resultsScreen, "tournaments"]],
  ["ratings", [ratingsScreen, "ratings"]],
  ["learn", [learnScreen, "learn"]],
  ["review", [reviewScreen, "learn"]],
  ["analysis", [studyScreen, "learn"]],
  ["puzzles", [puzzleScreen, "learn"]],
  ["settings", [settingsScreen, "settings"]],
]);

/** @type {[string, string, Icon][]} */
const TABS = [
  ["play", "Play", "play"],
  ["people", "People", "people"],
  ["tournaments", "Tournaments", "cup"],
  ["ratings", "Ratings", "chart"],
  ["learn", "Learn", "bulb"],
];

/** @returns {[Screen, string]} */
const current = () => ROUTES.get(route().name) ?? [lobbyScreen, "play"];

/** @param {string} open */
function tabs(open) {
  const tab = (/** @type {[string, string, Icon]} */ [name, label, picture]) =>
    h(
      "a",
      { href: `#${name}`, "aria-current": name === open && "page" },
      icon(picture),
      label,
      name === "people" &&
        own.unread > 0 &&
        h("span.badge", Math.min(own.unread, 99), h("span.unseen", " unread")),
    );
  return h("nav", { "aria-label": "Sections" }, TABS.map(tab));
}

function frame() {
  const [screen, tab] = current();
  const title = screen.title?.(route().id);
  // Before the tabs, since showing the chat clears their badge.
  const view = screen.view(route().id);
  return h(
    "div.frame",
    { class: title && "full", "data-turn": isMyTurn(), "data-typing": keyboard.isUp },
    h(
      "header",
      title
        ? [
            isPersonal
              ? h("img.mark", { src: "/icon.svg", alt: "" })
              : linkButton("Back", screen.back?.(route().id) ?? tab, {
                  class: "bare",
                  icon: "back",
                }),
            h("h1.grow", title),
          ]
        : [
            h("a.brand", { href: "#play" }, h("img", { src: "/icon.svg", alt: "" }), "inarow"),
            tabs(tab),
          ],
      !title &&
        h("a.me", { href: "#settings", title: "Settings" }, icon("user"), h("bdi", app.me?.name)),
    ),
    h(
      "main",
      { key: route().name, tabindex: -1 },
      route().name === tab && tab !== "play" && h("h1.unseen", capital(tab)),
      view,
    ),
    bannersView(),
    dialogView(),
  );
}

function draw() {
  const hadFocus = document.activeElement;
  render(document.body, app.me && entry.step === "joining" ? frame() : entryView());
  const call = isMyTurn() ? "● Your move" : room.challenges.length > 0 && "● A challenge";
  document.title = dotted(call, "inarow");
  const shown = document.querySelector("dialog");
  if (shown && !shown.open) shown.showModal();
  // A keyboard's place must not fall back to the top of the page with the button that it was on.
  else if (!hadFocus?.isConnected) document.querySelector("main")?.focus({ preventScroll: true });
}

app.draw = () => {
  noteChanges(draw);
  keepAll();
};

/** The address for which a screen last loaded what it shows. */
const loaded = kept("loaded", { hash: "" });

function load() {
  const [screen] = current();
  const isBack = loaded.hash === location.hash;
  loaded.hash = link.up ? location.hash : "none";
  followLobby(!screen.title);
  if (link.up) screen.load?.(route().id, isBack);
}

/** Gets up from a table that is not in sight, unless its game is being reviewed. */
const leaveUnseenTable = () => ["table", "watch", "review"].includes(route().name) || leaveTable();

link.listen({ welcome: load });

addEventListener("hashchange", () => {
  closeDialog();
  takeCode();
  scrollTo(0, 0);
  leaveUnseenTable();
  load();
});

takeCode();
// One who scans the QR code again in mid-game wants their board.
if (!location.hash && isPlaying()) history.replaceState(null, "", "#table");
leaveUnseenTable();
if (entry.step === "joining" && !link.socket) join();
redraw();
