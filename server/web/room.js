// Who and what is in the room, and what this player has asked of it.

import { app, ask, go, link, notify, send } from "./app.js";
import { ChatLog } from "./chat.js";
import { saved } from "./saved.js";
import { signal } from "./signal.js";
import { after } from "./time.js";

/** @import { Challenge, Events, GameListing, Player, Terms, Tournament } from "./wire.js" */

/** @typedef {Terms & { opponent?: string, room?: string, [field: string]: unknown }} Seek */

export const room = {
  /** @type {Player[]} */
  players: [],
  /** How many are here, of whom `players` may name only the first. */
  count: 0,
  /** @type {GameListing[]} */
  games: [],
  /** @type {Events["games"]["waiting"]} */
  seeks: [],
  /** @type {Tournament[]} */
  tournaments: [],
  /** @type {Challenge[]} */
  challenges: [],
  /** This player's seek, while it waits. @type {(Seek & { botAt?: number }) | undefined} */
  seeking: undefined,
  /** Whom this player has challenged. */
  challenged: "",
  chat: new ChatLog(),
  unread: 0,
};

/** @type {Seek} */
let lastSeek = {};

/** @param {Seek} wanted */
export function seek(wanted) {
  lastSeek = wanted;
  ask({ type: "seek", ...wanted });
}

/** @type {boolean | undefined} */
let followsLists;

export const seesLists = () => Boolean(followsLists);

/** Asks for the lobby's chat, and for its lists only while they are in sight. @param {boolean} lists */
export function followLobby(lists) {
  if (lists !== followsLists && send({ type: "follow", lists })) followsLists = lists;
}

room.chat.note("Everyone in the lobby reads this chat.");

link.listen({
  welcome({ seated }) {
    followsLists = undefined;
    // The server forgets a seek with its connection.
    if (room.seeking && !seated) seek(lastSeek);
    else room.seeking = undefined;
    Object.assign(room, { challenges: [], challenged: "" });
  },
  players: ({ players, count }) => Object.assign(room, { players, count }),
  games: ({ games, waiting }) => Object.assign(room, { games, seeks: waiting }),
  tournaments: ({ tournaments }) => Object.assign(room, { tournaments }),
  waiting({ bot_after_ms }) {
    if (!room.seeking) go("play");
    room.seeking = {
      ...lastSeek,
      botAt: bot_after_ms === undefined ? undefined : after(bot_after_ms),
    };
  },
  cancelled: () => Object.assign(room, { seeking: undefined, challenged: "" }),
  started({ you }) {
    room.seeking = undefined;
    if (you) Object.assign(room, { challenges: [], challenged: "" });
  },
  challenge_sent: ({ to }) => Object.assign(room, { challenged: to }),
  challenge_declined({ by }) {
    room.challenged = "";
    notify(`${by} did not take up your challenge.`);
  },
  challenged(challenge) {
    if (saved.silenced.includes(challenge.from))
      return void send({ type: "decline", from: challenge.from });
    room.challenges = [...room.challenges.filter(({ from }) => from !== challenge.from), challenge];
    signal("call");
  },
  challenge_withdrawn({ from }) {
    room.challenges = room.challenges.filter((challenge) => challenge.from !== from);
  },
  chat(line) {
    if (!line.lobby) return;
    room.chat.add(line);
    // An announcement must also reach those who look at a board.
    const speaker = room.players.find(({ name }) => name === line.from);
    if (speaker?.organiser && !followsLists) notify(`${line.from}: ${line.text}`);
    if (line.from !== app.me?.name && !saved.silenced.includes(line.from)) room.unread += 1;
  },
});
