// The page's frame: the bars, the banners, the dialog, and the screen that the address names.

import { app, ask, closeDialog, link, redraw, route, update } from "./app.js";
import { sideName } from "./board.js";
import { h, render } from "./dom.js";
import { entry, entryView, join, takeOrganiserKey } from "./entry.js";
import { isMyTurn, isPlaying, leaveTable } from "./game.js";
import { learnScreen } from "./learn.js";
import { lobbyScreen } from "./lobby.js";
import { peopleScreen } from "./people.js";
import { puzzleScreen } from "./puzzle.js";
import { ratingsScreen } from "./ratings.js";
import { analysisScreen, reviewScreen } from "./review.js";
import { followLobby, room } from "./room.js";
import { settingsScreen } from "./settings.js";
import { tableScreen } from "./table.js";
import { tournamentScreen, tournamentsScreen, waitingGame } from "./tournaments.js";
import { button, icon, linkButton } from "./widgets.js";
import { capital, dotted, termsText } from "./words.js";

/** @import { Screen } from "./app.js" */
/** @import { Icon } from "./widgets.js" */
/** @import { Challenge } from "./wire.js" */

/** Each route's screen, and the tab that it belongs to. @type {Map<string, [Screen, string]>} */
const ROUTES = new Map([
  ["play", [lobbyScreen, "play"]],
  ["table", [tableScreen, "play"]],
  ["watch", [tableScreen, "play"]],
  ["people", [peopleScreen, "people"]],
  ["tournaments", [tournamentsScreen, "tournaments"]],
  ["tournament", [tournamentScreen, "tournaments"]],
  ["ratings", [ratingsScreen, "ratings"]],
  ["learn", [learnScreen, "learn"]],
  ["review", [reviewScreen, "learn"]],
  ["analysis", [analysisScreen, "learn"]],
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
        room.unread > 0 &&
        h("span.badge", Math.min(room.unread, 99), h("span.unseen", " unread")),
    );
  return h("nav", { "aria-label": "Sections" }, TABS.map(tab));
}

/** @param {Challenge} challenge */
function challengeBanner(challenge) {
  const { from, rules, you } = challenge;
  const answer = (/** @type {string} */ type) => () =>
    ask({ type, from }) &&
    update(room, { challenges: room.challenges.filter((each) => each !== challenge) });
  return h(
    "div.banner",
    { key: from },
    h(
      "div.grow",
      h("strong", h("bdi", from), " challenges you"),
      h("small", dotted(termsText(challenge), rules && you && `you are ${sideName(rules, you)}`)),
    ),
    button("Decline", answer("decline")),
    button("Accept", answer("accept"), { class: "primary" }),
  );
}

function banners() {
  const { name } = route();
  const cancel = button("Cancel", () => ask({ type: "cancel" }));
  const banner = (/** @type {string} */ text, /** @type {import("./dom.js").Child} */ action) =>
    h("div.banner", { key: text }, h("strong.grow", text), action);
  if (!link.up) {
    const kept = isPlaying() ? " Your seat is kept." : "";
    return h(
      "div.banner.trouble",
      h("span.dots", h("i"), h("i"), h("i")),
      `${entry.problem || "The connection is lost."} Reconnecting.${kept}`,
    );
  }
  if (waitingGame()) {
    const resign = button("Resign and go", () => ask({ type: "resign" }), { class: "danger" });
    return banner("Your round has begun", resign);
  }
  if (isPlaying()) {
    const elsewhere = name !== "table" && name !== "play";
    return (
      elsewhere &&
      banner(
        isMyTurn() ? "It is your move" : "You have a game going",
        linkButton("Back to it", "table", { class: "primary" }),
      )
    );
  }
  return [
    room.challenges.slice(0, 3).map(challengeBanner),
    room.challenged && banner(`Waiting for ${room.challenged} to answer`, cancel),
    room.seeking && name !== "play" && banner("Looking for an opponent", cancel),
  ];
}

function dialog() {
  const onclick = (/** @type {Event} */ event) =>
    void (event.target === event.currentTarget && closeDialog());
  return (
    app.dialog &&
    h(
      "dialog",
      { key: app.dialog.title, "aria-label": app.dialog.title, oncancel: closeDialog, onclick },
      h(
        "div.sheet",
        h(
          "div.row",
          h("h2.grow", app.dialog.title),
          button("Close", closeDialog, { class: "bare", icon: "close" }),
        ),
        app.dialog.view(),
      ),
    )
  );
}

function frame() {
  const [screen, tab] = current();
  const title = screen.title?.();
  return h(
    "div.frame",
    { class: title && "full" },
    h(
      "header",
      title
        ? [linkButton("Back", tab, { class: "bare", icon: "back" }), h("h1.grow", title)]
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
      screen.view(route().id),
    ),
    h(
      "div.banners",
      { "aria-live": "assertive" },
      app.notice &&
        h("div.banner.notice", { onclick: () => update(app, { notice: "" }) }, app.notice),
      banners(),
    ),
    dialog(),
  );
}

app.draw = () => {
  const hadFocus = document.activeElement;
  render(document.body, app.me && entry.step === "joining" ? frame() : entryView());
  const call = isMyTurn() ? "● Your move" : room.challenges.length > 0 && "● A challenge";
  document.title = dotted(call, "inarow");
  const shown = document.querySelector("dialog");
  if (shown && !shown.open) shown.showModal();
  // A keyboard's place must not fall back to the top of the page with the button that it was on.
  else if (!hadFocus?.isConnected) document.querySelector("main")?.focus({ preventScroll: true });
};

function load() {
  const [screen] = current();
  followLobby(!screen.title);
  if (link.up) screen.load?.(route().id);
}

link.listen({ welcome: load });

addEventListener("hashchange", () => {
  if (takeOrganiserKey() && entry.step === "joining") join();
  app.dialog = undefined;
  scrollTo(0, 0);
  if (!["table", "watch", "review"].includes(route().name)) leaveTable();
  load();
  redraw();
});

takeOrganiserKey();
if (entry.step === "joining") join();
redraw();
