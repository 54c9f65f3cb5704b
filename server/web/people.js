// Who is here, the lobby's chat, and what can be done about one person.

import { app, link, redraw } from "./app.js";
import { chatView } from "./chat.js";
import { askCode } from "./codes.js";
import { closeDialog, confirm, dialog, order } from "./dialog.js";
import { h } from "./dom.js";
import { isPlaying } from "./game.js";
import { invitationView, loadInvitation } from "./invitation.js";
import { own, room } from "./room.js";
import { save, saved } from "./saved.js";
import { setUpChallenge } from "./setup.js";
import { button, card, empty, linkButton, list, nameOf, row, tag } from "./widgets.js";
import { dotted } from "./words.js";

/** @import { Screen } from "./app.js" */
/** @import { Player, Request } from "./wire.js" */

/** @type {Record<string, string>} */
const DOING = {
  idle: "Free",
  seeking: "Looking for a game",
  playing: "Playing",
  watching: "Watching",
};

const openInvitation = dialog("invite", () => ({
  title: "Invite someone",
  body: [empty("On the same network, scan this or type the address."), invitationView()],
}));

export function invite() {
  loadInvitation(redraw);
  openInvitation(undefined);
}

// The dialog may be open since before a reload, and the host's address changes with its network.
link.listen({ welcome: () => loadInvitation(redraw) });

/** @param {string} name */
export function toggleSilence(name) {
  const others = saved.silenced.filter((each) => each !== name);
  save({ silenced: others.length < saved.silenced.length ? others : [...others, name] });
  closeDialog();
}

const openPerson = dialog("person", (/** @type {string} */ name) => {
  const { state, muted } = room.players.find((player) => player.name === name) ?? {};
  const does = (/** @type {Request} */ request, /** @type {string} */ outcome) => () =>
    order({ ...request, name }, `${name} ${outcome}`);
  const kick = (/** @type {boolean} */ keep_out) => () =>
    confirm({
      title: `Send ${name} away?`,
      text: `They ${state === "playing" ? "lose the game that they are playing, and " : ""}are withdrawn from every tournament. They ${keep_out ? "cannot" : "may"} come back.`,
      verb: keep_out ? "Keep them out" : "Send them away",
      request: { type: "kick", name, keep_out },
      outcome: keep_out
        ? `${name} is kept out. To let them back in, tap your own name at the top.`
        : `${name} is sent away.`,
    });
  return {
    title: name,
    body: h(
      "div.stack",
      button(saved.silenced.includes(name) ? "Hear them again" : "Silence them for me", () =>
        toggleSilence(name),
      ),
      app.me?.organiser && [
        h("h3", "As the organiser"),
        muted
          ? button("Let them speak again", does({ type: "pardon" }, "may speak again."))
          : button("Mute for everyone", does({ type: "mute" }, "is muted.")),
        button("Send away", kick(false), { class: "danger" }),
        button("Send away and keep out", kick(true), { class: "danger" }),
      ],
    ),
  };
});

/** @param {Player} player */
function personRow(player) {
  const { name, state, game, organiser, muted } = player;
  const isMe = name === app.me?.name;
  const action =
    state === "playing"
      ? game && linkButton("Watch", `watch/${game}`, { "aria-label": `Watch ${name}` })
      : button("Challenge", () => setUpChallenge({ to: name }), {
          "aria-label": `Challenge ${name}`,
        });
  return row(
    name,
    [nameOf(player), isMe && tag("you"), organiser && tag("organiser")],
    dotted(DOING[state], muted && "muted", saved.silenced.includes(name) && "silenced"),
    !isMe && !isPlaying() && action,
    !isMe && button(`More about ${name}`, () => openPerson(name), { class: "bare", icon: "more" }),
  );
}

export function peopleCard() {
  const unlisted = room.count - room.players.length;
  return card(
    "Who is here",
    h("div.roster", list(room.players.map(personRow), "Nobody yet.")),
    unlisted > 0 && empty(`And ${unlisted} more.`),
    button("Invite someone", invite, { class: "quiet", icon: "people" }),
  );
}

/** For the organiser, who knows the owner by sight. */
export function wantedCard() {
  const giveBack = (/** @type {string} */ name) =>
    button("Give it back", () => askCode("recovery", name), { "aria-label": `Give ${name} back` });
  const rows = room.wanted.map((name) =>
    row(name, h("bdi", name), "Asked for on another device", giveBack(name)),
  );
  return app.me?.organiser && rows.length > 0 && card("Lost names", list(rows, ""));
}

export const chatCard = () => card("Chat", chatView(own.chat, true));

/** @type {Screen} */
export const peopleScreen = {
  view() {
    own.unread = 0;
    return h("div.columns", h("div.stack", wantedCard(), chatCard()), peopleCard());
  },
};
