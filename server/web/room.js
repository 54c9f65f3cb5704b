// Who and what is in the room, and what this player has asked of it.

import { app, go, link, notify, send } from "./app.js";
import { addLine } from "./chat.js";
import { kept } from "./kept.js";
import { saved } from "./saved.js";
import { signal } from "./signal.js";
import { after } from "./time.js";

/** @import { Line } from "./chat.js" */
/** @import { Asker, Challenge, Events, GameListing, Player, Request, Terms, Tournament } from "./wire.js" */

export const room = {
  /** @type {Player[]} */
  players: [],
  /** How many are here, of whom `players` may name only the first. */
  count: 0,
  /** Whether the organiser has closed the server to new names. */
  closed: false,
  /** Names that another key has asked for. @type {string[]} */
  wanted: [],
  /** @type {GameListing[]} */
  games: [],
  /** @type {Events["games"]["waiting"]} */
  seeks: [],
  /** @type {Tournament[]} */
  tournaments: [],
  /** @type {Challenge[]} */
  challenges: [],
};

export const own = kept("own", {
  /** The seek that waits. @type {{ request?: Request & Terms, room?: string, botAt?: number } | undefined} */
  seeking: undefined,
  /** The challenge that waits. @type {{ request: Request, to: string } | undefined} */
  challenge: undefined,
  /** @type {Line[]} */
  chat: [{ text: "Everyone in the lobby reads this chat." }],
  unread: 0,
});

/** The arguments that send a seek. @param {Terms & Record<string, unknown>} wanted @returns {[Request, Asker]} */
export function seek(wanted) {
  const request = { ...wanted, type: "seek" };
  return [request, { waiting: () => Object.assign(own.seeking ?? {}, { request }) }];
}

/** The arguments that send a challenge. @param {Record<string, unknown>} wanted @returns {[Request, Asker]} */
export function challenge(wanted) {
  const request = { ...wanted, type: "challenge" };
  return [request, { challenge_sent: ({ to }) => (own.challenge = { request, to }) }];
}

/** Asks again for what the server forgot with the last connection. @param {typeof own} before */
function askAgain({ seeking, challenge: challenged }) {
  if (seeking && own.seeking === seeking) {
    const [request, asker] = seek(seeking.request ?? { room: seeking.room, opens: true });
    send(request, { ...asker, error: () => (own.seeking = undefined) });
  }
  if (challenged && own.challenge === challenged) {
    const [request, asker] = challenge({ ...challenged.request, again: true });
    send(request, { ...asker, error: () => (own.challenge = undefined) });
  }
}

/** @type {boolean | undefined} */
let followsLists;

export const seesLists = () => Boolean(followsLists);

/** Asks for the lobby's chat, and for its lists only while they are in sight. @param {boolean} lists */
export function followLobby(lists) {
  if (lists !== followsLists && send({ type: "follow", lists })) followsLists = lists;
}

const stopWaiting = () => Object.assign(own, { seeking: undefined, challenge: undefined });

link.listen({
  welcome({ closed }) {
    followsLists = undefined;
    Object.assign(room, { challenges: [], closed });
    // The answer comes after all that was kept, such as a game that began meanwhile.
    const before = { ...own };
    send({ type: "ping" }, { pong: () => askAgain(before) });
  },
  players: ({ players, count, closed, wanted }) =>
    Object.assign(room, { players, count, closed, wanted }),
  games: ({ games, waiting }) => Object.assign(room, { games, seeks: waiting }),
  tournaments: ({ tournaments }) => Object.assign(room, { tournaments }),
  waiting({ bot_after_ms, room }) {
    if (!own.seeking) go("play");
    const botAt = bot_after_ms === undefined ? undefined : after(bot_after_ms);
    own.seeking = { request: own.seeking?.request, room, botAt };
  },
  // The opener of the room in which this player waits is not coming back.
  error: ({ code }) => code === "no_such_room" && Object.assign(own, { seeking: undefined }),
  cancelled: stopWaiting,
  started({ you, legal }) {
    if (!you || legal) own.seeking = undefined;
    if (you && legal) {
      stopWaiting();
      room.challenges = [];
    }
  },
  challenge_declined({ by, gone }) {
    own.challenge = undefined;
    notify(gone ? `${by} has left without an answer.` : `${by} did not take up your challenge.`);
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
    if (!line.lobby || !addLine(own.chat, line)) return;
    // An announcement must also reach those who look at a board.
    const speaker = room.players.find(({ name }) => name === line.from);
    if (speaker?.organiser && !followsLists) notify(`${line.from}: ${line.text}`);
    if (line.from !== app.me?.name && !saved.silenced.includes(line.from)) own.unread += 1;
  },
});
