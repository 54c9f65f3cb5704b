// The real programs, each in a folder of its own, and a script that speaks the wire over TCP.

import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

/** How long anything may take on a busy machine before a test gives up. */
export const PATIENCE_MS = 60_000;

/** Browsers trust `localhost` as they do HTTPS. Under this name the page gets what a LAN gets. */
export const LAN_NAME = "club.local";

export function folder(t) {
  const path = mkdtempSync(join(tmpdir(), "inarow-browser-"));
  t.after(() => rmSync(path, { recursive: true, force: true, maxRetries: 5 }));
  return path;
}

/** A stream's lines, which a test takes in order. */
class Lines extends EventEmitter {
  unread = [];

  constructor(input) {
    super();
    createInterface({ input })
      .on("line", (line) => this.emit("line", this.unread.push(line)))
      .on("error", () => {});
  }

  async find(wanted) {
    const skipped = [];
    for (const signal = AbortSignal.timeout(PATIENCE_MS); ; ) {
      while (this.unread.length) {
        skipped.push(this.unread.shift());
        if (wanted.test(skipped.at(-1))) return skipped.at(-1);
      }
      await once(this, "line", { signal }).catch(() => {
        throw new Error(`nothing like ${wanted} came, only:\n${skipped.join("\n")}`);
      });
    }
  }
}

function run(t, home, program, flags) {
  const env = { ...process.env, HOME: home, XDG_DATA_HOME: home };
  const child = spawn(join(process.env.INAROW_BIN, program), flags, { env });
  const end = () => child.kill("SIGKILL");
  t.after(end);
  // No hook runs after one that fails, and a program left running would hang the file.
  t.signal.addEventListener("abort", end);
  return Object.assign(child, { lines: new Lines(child.stdout) });
}

/** `inarow explore --web`, with the port and the path of its page. */
export async function exploreOnTheWeb(t, ...flags) {
  const child = run(t, folder(t), "inarow", ["explore", "--web", ...flags]);
  const { port, pathname, search } = new URL((await child.lines.find(/^Open/)).split(" ")[1]);
  return {
    port: Number(port),
    path: pathname + search,
    stop: () => child.kill() && once(child, "exit"),
  };
}

export class Server {
  port = 0;
  log = "";

  static async start(t, ...flags) {
    const server = Object.assign(new Server(), { t, flags, home: folder(t) });
    await server.start();
    return server;
  }

  /** Starts on a copy of a database and its log. */
  static async startOn(t, database, organiserKey) {
    const server = Object.assign(new Server(), { t, flags: [], home: folder(t) });
    for (const end of ["", "-wal"]) copyFileSync(database + end, join(server.home, `db${end}`));
    writeFileSync(join(server.home, "key"), organiserKey);
    await server.start();
    return server;
  }

  /** A second start takes the same port and the same database. */
  async start() {
    const files = ["--db", join(this.home, "db"), "--organiser-key", join(this.home, "key")];
    const listen = ["--listen", `127.0.0.1:${this.port}`];
    this.child = run(this.t, this.home, "inarow-server", [...listen, ...files, ...this.flags]);
    this.child.stderr.on("data", (text) => {
      this.log += text;
    });
    this.port = Number((await this.child.lines.find(/^listening on/)).split(":").at(-1));
    this.fingerprint = (await this.child.lines.find(/^fingerprint/)).split(" ")[1];
  }

  async stop(signal) {
    this.child.kill(signal);
    await once(this.child, "exit");
  }

  get organiserKey() {
    return readFileSync(join(this.home, "key"), "utf8").trim();
  }

  /** The path of a link that makes a browser an organiser's, by `inarow-server code`. */
  async organiserLink() {
    const key = ["--organiser-key", join(this.home, "key")];
    const flags = ["code", `${this.fingerprint}@127.0.0.1:${this.port}`, ...key];
    return `/#code=${await run(this.t, this.home, "inarow-server", flags).lines.find(/./)}`;
  }

  /** `inarow join`, with a pipe for its keyboard. */
  terminal(...flags) {
    const child = run(this.t, folder(this.t), "inarow", [
      "join",
      `127.0.0.1:${this.port}`,
      ...flags,
    ]);
    return {
      type: (line) => child.stdin.write(`${line}\n`),
      sees: (text) => child.lines.find(text),
    };
  }

  async script(name, hello = {}) {
    const socket = connect(this.port, "127.0.0.1").on("error", () => {});
    this.t.after(() => socket.destroy());
    const lines = new Lines(socket);
    const script = {
      send: (type, fields) => socket.write(`${JSON.stringify({ type, ...fields })}\n`),
      hears: async (type, having = "") =>
        JSON.parse(await lines.find(new RegExp(`^{"type":"${type}".*${having}`))),
      hangUp: () => socket.destroy(),
    };
    script.send("hello", { version: 2, name, key: name.padEnd(16, "-"), ...hello });
    await script.hears("welcome");
    return script;
  }
}
