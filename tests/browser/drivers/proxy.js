// A browser's only way out. It leads to the tests' servers under a LAN's name, and nowhere else.

import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { pipeline } from "node:stream";

/** The list of faults of each `name:port` that may be reached. */
const hosts = new Map();

const ignore = () => {};

/** Where an address leads, if it is one of a test's. */
function target(url) {
  const [, host, port, path] = url.match(/^(?:\w+:\/\/)?([^/]+:(\d+))(.*)/) ?? [];
  const far = { host: "127.0.0.1", port: Number(port), noDelay: true };
  return hosts.has(host) && { far, path, faults: hosts.get(host) };
}

function forward({ method, headers, url }, answer) {
  const { far, path, faults } = target(url);
  if (!far) return answer.destroy();
  request({ ...far, method, headers, path, agent: false }, (given) => {
    if (given.statusCode === 404) faults.push(`404 for ${url}`);
    pipeline(given, answer.writeHead(given.statusCode, given.headers), ignore);
  })
    .on("error", () => answer.destroy())
    .end();
}

/** Firefox opens a WebSocket through a tunnel. */
function tunnel({ url }, near) {
  const { far } = target(url);
  if (!far) return near.destroy();
  near.write("HTTP/1.1 200 OK\r\n\r\n");
  pipeline(near, connect(far), near, ignore);
}

/** WebKit hands the proxy the WebSocket's handshake. */
function upgrade({ url, headers }, near) {
  const { far, path } = target(url);
  if (!far) return near.destroy();
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
  const socket = connect(far);
  socket.write(`GET ${path} HTTP/1.1\r\n${lines.join("")}\r\n`);
  pipeline(near, socket, near, ignore);
}

const proxy = createServer(forward).on("connect", tunnel).on("upgrade", upgrade).unref();
await once(proxy.listen(0, "127.0.0.1"), "listening");

export const PROXY_PORT = proxy.address().port;

/** Lets browsers reach an origin, until the function that this returns is called. */
export function allow(origin, faults) {
  const { host } = new URL(origin);
  hosts.set(host, faults);
  return () => hosts.delete(host);
}
