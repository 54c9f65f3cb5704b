// A WebSocket whose messages a listener on the network cannot read or replay. The server's end, and
// how it works, is in `src/transport/seal.rs`.

import { BASE, decrypt, encrypt, toBytes, x25519 } from "./cipher.js";

/** @typedef {{ send: (text: string) => void, close: () => void }} Channel */

/** The nonces of one direction, in order. @param {number} direction */
function nonces(direction) {
  let count = 0n;
  return () => Uint8Array.of(direction, 0, 0, 0, ...toBytes(count++, 8));
}

/**
 * @param {string} url
 * @param {{ opened: () => void, heard: (text: string) => void, lost: () => void }} on
 * @returns {Channel}
 */
export function connect(url, on) {
  const secret = crypto.getRandomValues(new Uint8Array(32));
  const share = Array.from(x25519(secret, BASE), (byte) => byte.toString(16).padStart(2, "0"));
  const socket = new WebSocket(`${url}?share=${share.join("")}`);
  const [outgoing, incoming] = [nonces(0), nonces(1)];
  let key = new Uint8Array();
  socket.binaryType = "arraybuffer";
  socket.onclose = on.lost;
  socket.onmessage = ({ data }) => {
    const bytes = new Uint8Array(data);
    if (key.length === 0) {
      key = encrypt(x25519(secret, bytes), new Uint8Array(12), new Uint8Array(32)).slice(0, 32);
      return on.opened();
    }
    const message = decrypt(key, incoming(), bytes);
    return message ? on.heard(new TextDecoder().decode(message)) : on.lost();
  };
  return {
    send: (text) => socket.send(encrypt(key, outgoing(), new TextEncoder().encode(text))),
    close() {
      socket.onmessage = socket.onclose = null;
      socket.close();
    },
  };
}
