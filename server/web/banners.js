// What lies over every screen: the notice, a lost link, and whatever waits for an answer.

import { app, ask, link, route, update } from "./app.js";
import { sideName } from "./board.js";
import { acknowledge, news } from "./corrections.js";
import { h } from "./dom.js";
import { entry } from "./entry.js";
import { missedTournaments, waitingGame } from "./followed.js";
import { isMyTurn, isPlaying } from "./game.js";
import { own, room } from "./room.js";
import { button, dots, linkButton } from "./widgets.js";
import { dotted, termsText } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Challenge } from "./wire.js" */

const PRIMARY = { class: "primary" };

/** @param {string} text @param {Child[]} actions */
const banner = (text, ...actions) =>
  h("div.banner", { key: text }, h("strong.grow", text), actions);

/** @param {Challenge} challenge */
function challengeBanner(challenge) {
  const { from, rules, you } = challenge;
  const forget = () =>
    update(room, { challenges: room.challenges.filter((each) => each !== challenge) });
  const answer = (/** @type {string} */ type) => () =>
    ask({ type, from }, { granted: forget, error: forget });
  const terms = dotted(termsText(challenge), rules && you && `you are ${sideName(rules, you)}`);
  return h(
    "div.banner",
    { key: `${from} ${terms}` },
    h("div.grow", h("strong", h("bdi", from), " challenges you"), h("small", terms)),
    button("Decline", answer("decline")),
    button("Accept", answer("accept"), PRIMARY),
  );
}

/** @param {{ tournament: number, closed: boolean, text: string }} missed */
const missedBanner = ({ tournament, closed, text }) =>
  h(
    "div.banner.tall",
    { key: text },
    h("strong", text),
    h(
      "div.actions",
      button(closed ? "OK" : "Stay out", () => ask({ type: "withdraw", tournament })),
      !closed && button("Enter again", () => ask({ type: "enter", tournament }), PRIMARY),
    ),
  );

function standing() {
  const { name } = route();
  if (!link.up) {
    const kept = isPlaying() ? " Your seat is kept." : "";
    return h(
      "div.banner.trouble",
      dots(),
      `${entry.problem || "The connection is lost."} Reconnecting.${kept}`,
    );
  }
  if (waitingGame()) {
    const resign = button("Resign and go", () => ask({ type: "resign" }), { class: "danger" });
    return banner("Your round has begun", resign);
  }
  const missed = missedTournaments().map(missedBanner);
  if (isPlaying()) {
    const elsewhere = name !== "table" && name !== "play";
    const text = isMyTurn() ? "It is your move" : "You have a game going";
    return [missed, elsewhere && banner(text, linkButton("Back to it", "table", PRIMARY))];
  }
  const cancel = button("Cancel", () => ask({ type: "cancel" }));
  return [
    missed,
    news.unread.slice(0, 1).map(({ game, text }) =>
      banner(
        text,
        button("OK", () => acknowledge(game)),
      ),
    ),
    room.challenges.slice(0, 3).map(challengeBanner),
    own.challenge && banner(`Waiting for ${own.challenge.to} to answer`, cancel),
    own.seeking && name !== "play" && banner("Looking for an opponent", cancel),
  ];
}

export const bannersView = () =>
  h(
    "div.banners",
    { "aria-live": "assertive" },
    app.notice &&
      h("div.banner.notice", { onclick: () => update(app, { notice: "" }) }, app.notice),
    standing(),
  );
