// Requests to the server's analysis board as promises, and texts that are too long for one of them.

import { link, NO_LINK, redraw, sentence } from "./app.js";

/** @import { Events, Request } from "./wire.js" */

/** With base64 and the rest of its request, a part stays under the wire's 4 KiB. */
const PART_BYTES = 2880;
const PARTS_AT_ONCE = 32;

/** `progress` says what is taking a while. */
export const transfer = { progress: "" };

/** A refusal, or with no code a lost link. */
export class Failure extends Error {
  /** @param {string} message @param {string} [code] */
  constructor(message, code) {
    super(message);
    this.code = code;
  }
}

const lost = () => new Failure(NO_LINK);

/** @type {Set<(failure: Failure) => void>} */
const unanswered = new Set();

link.listen({
  welcome() {
    for (const reject of unanswered) reject(lost());
    unanswered.clear();
  },
});

/** @template {"study" | "download" | "done"} Type @param {Type} type The answer's. @param {Request} request @returns {Promise<Events[Type]>} */
export function call(type, request) {
  return new Promise((resolve, reject) => {
    const error = (/** @type {Events["error"]} */ { code, message }) => {
      unanswered.delete(reject);
      reject(new Failure(sentence(message), code));
    };
    const answer = (/** @type {Events[Type]} */ event) => {
      unanswered.delete(reject);
      resolve(event);
    };
    if (link.send(request, { [type]: answer, error })) unanswered.add(reject);
    else reject(lost());
  });
}

/** @param {string} progress */
export function report(progress) {
  if (progress !== transfer.progress) redraw();
  transfer.progress = progress;
}

/** @param {Uint8Array} bytes */
export async function upload(bytes) {
  const step = PART_BYTES * PARTS_AT_ONCE;
  for (let start = 0; start === 0 || start < bytes.length; start += step) {
    const parts = [];
    for (
      let offset = start;
      offset === 0 || offset < Math.min(start + step, bytes.length);
      offset += PART_BYTES
    ) {
      const data = btoa(String.fromCharCode(...bytes.subarray(offset, offset + PART_BYTES)));
      parts.push(call("done", { type: "upload", offset, data }));
    }
    // The rest are waited for, so that a refusal does not leave a backlog for the next task.
    const refused = (await Promise.allSettled(parts)).find((part) => part.status === "rejected");
    if (refused) throw refused.reason;
    if (start > 0) report(`Opening… ${Math.floor((100 * start) / bytes.length)}%`);
  }
}

/** @param {string | undefined} board @param {string[]} orders */
export async function obey(board, orders) {
  const bytes = new TextEncoder().encode(JSON.stringify(orders));
  const [first, order] = orders;
  if (orders.length === 2 && first.startsWith("at ") && bytes.length <= PART_BYTES)
    return call("study", { type: "study", board, place: first.slice(3), order });
  await upload(bytes);
  return call("study", { type: "study", board, uploaded: true });
}

/** @param {string} board @param {string | undefined} place @param {string} what */
export async function downloaded(board, place, what) {
  const parts = [];
  for (let offset = /** @type {number | undefined} */ (0); offset !== undefined; ) {
    /** @type {Events["download"]} */
    const part = await call("download", { type: "download", board, place, what, offset });
    parts.push(part.content);
    offset = part.next;
    if (offset) report(`Fetching… ${Math.round(offset / 2 ** 20)} MB`);
  }
  return parts;
}
