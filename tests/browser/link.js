// A page's link to its server, which a test can cut or make deaf.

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
    await guest.page.routeWebSocket("**/ws", (near) => link.carry(near));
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
