// X25519 (RFC 7748) and ChaCha20-Poly1305 (RFC 8439), which a browser withholds from plain HTTP.
// They do not run in constant time, which a key that lasts for one connection can bear.

const CURVE_PRIME = 2n ** 255n - 19n;
const POLY_PRIME = 2n ** 130n - 5n;
const TAG_BYTES = 16;

/** The curve's base point, from which a secret's public key is made. */
export const BASE = toBytes(9n, 32);

/** Little-endian. @param {Uint8Array} bytes */
const toNumber = (bytes) => bytes.reduceRight((sum, byte) => (sum << 8n) | BigInt(byte), 0n);

/** @param {bigint} number @param {number} length */
export function toBytes(number, length) {
  return Uint8Array.from({ length }, (_, place) => Number((number >> BigInt(8 * place)) & 255n));
}

/** @param {bigint} number */
function inverse(number) {
  let result = 1n;
  for (const bit of (CURVE_PRIME - 2n).toString(2))
    result = (result * result * (bit === "1" ? number : 1n)) % CURVE_PRIME;
  return result;
}

/** Montgomery's ladder. @param {Uint8Array} secret @param {Uint8Array} point */
export function x25519(secret, point) {
  const scalar = (toNumber(secret) & (2n ** 254n - 8n)) | (2n ** 254n);
  const u = toNumber(point) & (2n ** 255n - 1n);
  const rungs = [
    [1n, 0n],
    [u, 1n],
  ];
  for (const bit of [...scalar.toString(2)].map(Number)) {
    const [[x, z], [otherX, otherZ]] = [rungs[bit], rungs[1 - bit]];
    const [plus, minus] = [(x + z) ** 2n % CURVE_PRIME, (x - z) ** 2n % CURVE_PRIME];
    const [one, other] = [(otherX - otherZ) * (x + z), (otherX + otherZ) * (x - z)];
    const doubled = [plus * minus, (plus - minus) * (plus + 121665n * (plus - minus))];
    const added = [(one + other) ** 2n, u * (one - other) ** 2n];
    [rungs[bit], rungs[1 - bit]] = [doubled, added].map((it) => it.map((n) => n % CURVE_PRIME));
  }
  const [x, z] = rungs[0];
  return toBytes((((x * inverse(z)) % CURVE_PRIME) + CURVE_PRIME) % CURVE_PRIME, 32);
}

/** @param {Uint32Array} state @param {number} a @param {number} b @param {number} d @param {number} by */
function mix(state, a, b, d, by) {
  state[a] += state[b];
  const mixed = state[d] ^ state[a];
  state[d] = (mixed << by) | (mixed >>> (32 - by));
}

/** @param {Uint8Array} key @param {Uint8Array} nonce @param {number} length */
function keystream(key, nonce, length) {
  const constant = new TextEncoder().encode("expand 32-byte k");
  const bytes = new DataView(Uint8Array.of(...constant, ...key, 0, 0, 0, 0, ...nonce).buffer);
  const input = Uint32Array.from({ length: 16 }, (_, word) => bytes.getUint32(4 * word, true));
  const output = new DataView(new ArrayBuffer(64 * Math.ceil(length / 64)));
  for (let block = 0; block < output.byteLength; block += 64, input[12]++) {
    const state = input.slice();
    // Each of the twenty rounds has four quarters, down the columns or along the diagonals.
    for (let quarter = 0; quarter < 80; quarter++) {
      const [a, slant] = [quarter & 3, (quarter >> 2) & 1];
      const [b, c, d] = [
        4 + ((a + slant) & 3),
        8 + ((a + 2 * slant) & 3),
        12 + ((a + 3 * slant) & 3),
      ];
      mix(state, a, b, d, 16);
      mix(state, c, d, b, 12);
      mix(state, a, b, d, 8);
      mix(state, c, d, b, 7);
    }
    for (let word = 0; word < 16; word++)
      output.setUint32(block + 4 * word, state[word] + input[word], true);
  }
  return new Uint8Array(output.buffer);
}

/** With no associated data. @param {Uint8Array} stream Its first block. @param {Uint8Array} text */
function tagOf(stream, text) {
  const factor = toNumber(stream.subarray(0, 16)) & 0x0ffffffc0ffffffc0ffffffc0fffffffn;
  const padded = new Uint8Array(16 * Math.ceil(text.length / 16) + 16);
  padded.set(text);
  padded.set(toBytes(BigInt(text.length), 8), padded.length - 8);
  const words = new DataView(padded.buffer);
  let sum = 0n;
  for (let at = 0; at < padded.length; at += 16) {
    const block = words.getBigUint64(at, true) | (words.getBigUint64(at + 8, true) << 64n);
    sum = ((sum + block + (1n << 128n)) * factor) % POLY_PRIME;
  }
  return toBytes(sum + toNumber(stream.subarray(16, 32)), TAG_BYTES);
}

/** @param {Uint8Array} key @param {Uint8Array} nonce @param {Uint8Array} message */
export function encrypt(key, nonce, message) {
  const stream = keystream(key, nonce, 64 + message.length);
  const text = message.map((byte, at) => byte ^ stream[64 + at]);
  return Uint8Array.from([...text, ...tagOf(stream, text)]);
}

/** Nothing, unless the tag is right. @param {Uint8Array} key @param {Uint8Array} nonce @param {Uint8Array} sealed */
export function decrypt(key, nonce, sealed) {
  const [text, tag] = [sealed.subarray(0, -TAG_BYTES), sealed.subarray(-TAG_BYTES)];
  const stream = keystream(key, nonce, 64 + text.length);
  if (`${tagOf(stream, text)}` !== `${tag}`) return undefined;
  return text.map((byte, at) => byte ^ stream[64 + at]);
}
