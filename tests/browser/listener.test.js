// What somebody who listens to the network gets from a browser.

import assert from "node:assert/strict";
import * as crypto from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { Guest, PHONE, play, seatAgainstScript } from "./guest.js";
import { Server } from "./programs.js";

/** A port that leads to the server, and both directions of every connection through it. */
async function listenIn(t, server) {
  const recordings = [];
  const listener = createServer((near) => {
    const [far, up, down] = [connect(server.port, "127.0.0.1"), [], []];
    recordings.push({ up, down });
    for (const [from, to, chunks] of [
      [near, far, up],
      [far, near, down],
    ]) {
      from.on("data", (chunk) => chunks.push(chunk)).on("error", () => to.destroy());
      from.pipe(to);
    }
  }).listen(0, "127.0.0.1");
  await once(listener, "listening");
  t.after(() => listener.close());
  return { port: listener.address().port, recordings };
}

/** The payloads of the frames after an HTTP head, without their masks. */
function payloads(bytes) {
  const found = [];
  for (let at = bytes.indexOf("\r\n\r\n") + 4; at < bytes.length; ) {
    const [isMasked, short] = [bytes[at + 1] >= 128, bytes[at + 1] & 127];
    const length = short === 126 ? bytes.readUInt16BE(at + 2) : short;
    at += (short === 126 ? 4 : 2) + (isMasked ? 4 : 0);
    const mask = isMasked ? bytes.subarray(at - 4, at) : [0, 0, 0, 0];
    found.push(bytes.subarray(at, at + length).map((byte, place) => byte ^ mask[place % 4]));
    at += length;
  }
  return found;
}

test("a recorded browser gives away no secret, and its replay gets nothing", async (t) => {
  const server = await Server.start(t);
  const tapped = await listenIn(t, server);
  const link = await server.organiserLink();
  const ada = await Guest.join(t, tapped, "ada", PHONE, link);
  const bob = await seatAgainstScript(ada, server);
  await play([ada, bob], "a1 b2");
  await ada.say("meet me at nine");
  await bob.hears("chat");
  await ada.reload();
  await ada.sees("Your move");

  const { key, token } = await ada.evaluate(() => JSON.parse(localStorage.inarow));
  const heard = tapped.recordings.map(({ up, down }) => [up, down].map((it) => Buffer.concat(it)));
  const sockets = heard.filter(([up]) => up.subarray(0, 7).toString() === "GET /ws");
  assert.equal(sockets.length, 3);
  const all = Buffer.concat([...heard.flat(), ...sockets.flat().flatMap(payloads)]);
  for (const secret of [key, token, link.split("=")[1], "meet me at nine"])
    assert.ok(secret && !all.includes(secret), secret);

  for (const [up] of sockets) {
    const [replay, answer] = [connect(server.port, "127.0.0.1"), []];
    replay.on("data", (chunk) => answer.push(chunk)).write(up);
    await once(replay, "close");
    // The server's new share, and then the frame that closes.
    const lengths = payloads(Buffer.concat(answer)).map(({ length }) => length);
    assert.deepEqual(lengths, [32, 2]);
  }
  await play([ada, bob], "c3");
});

test("the page's ciphers agree with Node's", async () => {
  const source = readFileSync(join(import.meta.dirname, "../../server/web/cipher.js"), "base64");
  const { BASE, decrypt, encrypt, x25519 } = await import(`data:text/javascript;base64,${source}`);
  const seeded = (seed, outputLength) =>
    new Uint8Array(crypto.createHash("shake256", { outputLength }).update(`${seed}`).digest());
  const raw = (key) => new Uint8Array(key.export({ format: "der", type: "spki" }).subarray(-32));
  const header = Buffer.from("302e020100300506032b656e04220420", "hex");
  const privateKeyOf = (secret) =>
    crypto.createPrivateKey({ key: Buffer.concat([header, secret]), format: "der", type: "pkcs8" });

  for (let seed = 0; seed < 200; seed++) {
    const [secret, other] = [seeded(`a${seed}`, 32), seeded(`b${seed}`, 32)];
    const [privateKey, publicKey] = [
      privateKeyOf(secret),
      crypto.createPublicKey(privateKeyOf(other)),
    ];
    const key = new Uint8Array(crypto.diffieHellman({ privateKey, publicKey }));
    assert.deepEqual([x25519(other, BASE), x25519(secret, raw(publicKey))], [raw(publicKey), key]);

    const [nonce, message] = [seeded(`n${seed}`, 12), seeded(seed, seed || 256 * 1024)];
    const cipher = crypto.createCipheriv("chacha20-poly1305", key, nonce, { authTagLength: 16 });
    const sealed = new Uint8Array(
      Buffer.concat([cipher.update(message), cipher.final(), cipher.getAuthTag()]),
    );
    assert.deepEqual(
      [encrypt(key, nonce, message), decrypt(key, nonce, sealed)],
      [sealed, message],
    );
    sealed[(7 * seed) % sealed.length] ^= 1;
    assert.equal(decrypt(key, nonce, sealed), undefined);
  }
});
