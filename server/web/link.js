// The connection to the server, which comes back by itself until it is closed.

import { connect } from "./seal.js";

/** @import { Channel } from "./seal.js" */
/** @import { Asker, Listeners, Request } from "./wire.js" */

/** The games that the page can draw. A tab that was opened before an upgrade meets no others. */
const KNOWS = ["exact", "renju", "caro", "caro-overline", "swap2", "balanced", "gravity"];
/** A browser notices a dead link only after minutes, so a quiet one is asked this often. */
const PROBE_MS = 4000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3000;

export class Link {
  /** @type {Channel | undefined} */
  socket;
  /** Whether the server has said welcome on this socket. */
  up = false;
  /** Probes since the server was last heard. */
  silence = 0;
  retryMs = FIRST_RETRY_MS;
  retry = 0;
  /** @type {Listeners[]} */
  listeners = [];
  lastId = 0;
  /** Who hears the answer to each request that has had none. @type {Map<number, Asker>} */
  askers = new Map();
  /** The latest request but for pings, until any part of its answer has come. @type {{ id: number, text: string } | undefined} */
  latest;

  /**
   * @param {() => Record<string, unknown>} hello The fields of each `hello`.
   * @param {() => void} changed Called after each event, and when the link is lost.
   */
  constructor(hello, changed) {
    this.hello = hello;
    this.changed = changed;
    setInterval(() => this.probe(), PROBE_MS);
    // A phone that wakes should not wait for the next probe.
    document.addEventListener("visibilitychange", () => document.hidden || this.wake());
    addEventListener("online", () => this.wake());
  }

  /** @param {Listeners} listeners */
  listen(listeners) {
    this.listeners.push(listeners);
  }

  open() {
    this.close();
    const hello = () => ({ type: "hello", version: 2, knows: KNOWS, ...this.hello() });
    this.socket = connect(`${location.origin.replace("http", "ws")}/ws`, {
      opened: () => this.socket?.send(JSON.stringify(hello())),
      heard: (text) => this.hear(JSON.parse(text)),
      lost: () => this.lose(),
    });
    this.silence = 0;
  }

  close() {
    clearTimeout(this.retry);
    this.socket?.close();
    this.socket = undefined;
    this.retry = 0;
    this.up = false;
    this.askers.clear();
    this.latest = undefined;
  }

  /**
   * Says whether the request left. One that repeats the last before its answer is not sent again.
   * @param {Request} request
   * @param {Asker} [asker] Hears its answer, and alone hears its refusal.
   */
  send(request, asker = {}) {
    if (!this.up) return false;
    const text = JSON.stringify(request);
    if (text === this.latest?.text) {
      this.askers.set(this.latest.id, asker);
      return true;
    }
    this.askers.set(++this.lastId, asker);
    if (request.type !== "ping") this.latest = { id: this.lastId, text };
    this.socket?.send(JSON.stringify({ ...request, id: this.lastId }));
    return true;
  }

  /** @param {{ type: keyof Listeners, id?: number, done?: boolean }} event */
  hear(event) {
    const { type, id = 0 } = event;
    this.silence = 0;
    if (type === "welcome") {
      this.up = true;
      this.retryMs = FIRST_RETRY_MS;
    }
    if (id === this.latest?.id) this.latest = undefined;
    const asker = this.askers.get(id);
    // A review and an analysis come in parts, so their askers stay until the last.
    if (!["review", "thoughts"].includes(type) || event.done) this.askers.delete(id);
    const everyone = type === "error" && id ? [] : this.listeners;
    for (const listeners of [...everyone, asker]) listeners?.[type]?.(/** @type {never} */ (event));
    if (type !== "error") asker?.granted?.();
    this.changed();
  }

  lose() {
    this.close();
    // A room full of phones should not come back in the same instant.
    this.retry = setTimeout(() => this.open(), this.retryMs * (0.5 + Math.random() / 2));
    this.retryMs = Math.min(2 * this.retryMs, LONGEST_RETRY_MS);
    this.changed();
  }

  probe() {
    if (!this.socket) return;
    this.silence += 1;
    if (this.silence > 2) this.lose();
    else if (this.silence === 2) this.send({ type: "ping" });
  }

  wake() {
    if (this.retry) this.open();
    else if (this.send({ type: "ping" })) this.silence = Math.max(this.silence, 1);
  }
}
