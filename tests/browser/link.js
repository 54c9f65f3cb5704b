// A page's link to its server, which a test can cut or make deaf.

/** In place of `seal.js`, so that a test can read what passes. */
const UNSEALED = `export function connect(url, on) {
  const socket = new WebSocket(url);
  Object.assign(socket, { onopen: on.opened, onclose: on.lost, onmessage: (it) => on.heard(it.data) });
  const close = () => Object.assign(socket, { onmessage: null, onclose: null }).close();
  return { send: (text) => socket.send(text), close };
}`;

/** Hands each of a page's WebSockets to `carry`, from its next load on. Only in Chromium. */
export async function tapInto(page, carry) {
  await page.route("**/seal.js", (it) =>
    it.fulfill({ body: UNSEALED, contentType: "text/javascript" }),
  );
  await page.routeWebSocket("**/ws", carry);
}

export class Link {
  /** The page's requests. */
  sent = [];
  /** While this is set, the page hears nothing. */
  isDeaf = false;
  /** A type of event that the page does not hear. */
  ignores = "";
  isCut = false;

  static async between(guest) {
    const link = Object.assign(new Link(), { guest });
    await tapInto(guest.page, (near) => link.carry(near));
    return link;
  }

  carry(near) {
    if (this.isCut) return near.close();
    const far = near.connectToServer();
    this.ends = [near, far];
    near.onMessage((text) => {
      this.sent.push(JSON.parse(text));
      far.send(text);
    });
    far.onMessage((text) => {
      if (!this.isDeaf && JSON.parse(text).type !== this.ignores) near.send(text);
    });
  }

  async cut() {
    this.isCut = true;
    await Promise.all(this.ends.map((end) => end.close()));
    await this.guest.sees("Reconnecting");
  }

  async mend() {
    this.isCut = false;
    await this.guest.seesNo("Reconnecting");
  }
}
