// A guest in Chromium, who acts only through what the page shows.

import assert from "node:assert/strict";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { PATIENCE_MS } from "./programs.js";

/** Browsers trust `localhost` as they do HTTPS. Under this name the page gets what a LAN gets. */
const HOST = "club.local";

export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
export const LAPTOP = { viewport: { width: 1366, height: 700 } };
export const PROJECTOR = { viewport: { width: 1920, height: 1080 } };

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: [
    "--disable-gpu",
    "--disable-quic",
    "--no-proxy-server",
    `--host-resolver-rules=MAP ${HOST} 127.0.0.1, MAP * ~NOTFOUND`,
  ],
});
after(() => browser.close());

export class Guest {
  /** The test fails on any exception in the page, breach of its policy, or request to elsewhere. */
  static async open(t, server, device = LAPTOP, path = "/") {
    const origin = `http://${HOST}:${server.port}`;
    const context = await browser.newContext({
      reducedMotion: "reduce",
      ...device,
      baseURL: origin,
    });
    context.setDefaultTimeout(PATIENCE_MS);
    const faults = [];
    context.on("weberror", (fault) => faults.push(fault.error().stack));
    context.on(
      "console",
      (line) => /Security Policy|404/.test(line.text()) && faults.push(line.text()),
    );
    context.on(
      "request",
      (request) => request.url().includes(origin) || faults.push(request.url()),
    );
    t.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    const guest = Object.assign(new Guest(), { page: await context.newPage(), device, context });
    await guest.page.goto(path);
    return guest;
  }

  static async join(t, server, name, device, path) {
    const guest = await Guest.open(t, server, device, path);
    await guest.page.getByLabel("Your name").fill(name);
    await guest.press("Join");
    await guest.page.getByRole("banner").waitFor();
    return guest;
  }

  touch(locator) {
    return this.device.hasTouch ? locator.tap() : locator.click();
  }

  control(name) {
    const named = { name, exact: true };
    return this.page.getByRole("button", named).or(this.page.getByRole("link", named));
  }

  /** Presses buttons, or follows links outside the tab bar. */
  async press(...names) {
    for (const name of names)
      await this.touch(this.control(name).and(this.page.locator(":not(nav a)")).last());
  }

  tab(name) {
    return this.touch(this.page.getByRole("navigation").getByRole("link", { name }));
  }

  async pick(...names) {
    for (const name of names) await this.touch(this.page.getByRole("radio", { name, exact: true }));
  }

  sees(text) {
    return this.page.getByText(text).first().waitFor();
  }

  /** Waits until a cell is described so, as in `h8, Black, last move`. */
  seesCell(description) {
    return this.page.getByRole("gridcell", { name: description, exact: true }).waitFor();
  }

  cell(cell) {
    return this.page.locator(`[data-cell=${cell}]`);
  }

  /** Plays a cell when it is this guest's turn, with a second tap if the page asks for one. */
  async move(cell) {
    await this.page.locator(".board-playable").waitFor();
    await this.touch(this.cell(cell));
    if (await this.control(`Play ${cell}`).isVisible()) await this.touch(this.cell(cell));
    await this.page
      .getByRole("gridcell", { name: new RegExp(`^${cell}, (Black|White|X|O)`) })
      .waitFor();
  }

  async say(text) {
    await this.page.getByRole("textbox", { name: "Say something" }).fill(text);
    await this.page.keyboard.press("Enter");
  }

  /** Whether every element of this kind lies wholly in the window. */
  fits(selector) {
    return this.page.$$eval(
      selector,
      (elements) =>
        elements.length > 0 &&
        elements
          .map((element) => element.getBoundingClientRect())
          .every(
            (box) =>
              box.top >= 0 && box.left >= 0 && box.bottom <= innerHeight && box.right <= innerWidth,
          ),
    );
  }
}

/** Seats a guest against a script, which asks for the game. */
export async function seatAgainstScript(guest, server, terms, name = "bob") {
  const script = await server.script(name);
  script.send("seek", { opponent: "human", side: "o", ...terms });
  await guest.press(`Play ${name}`);
  await script.hears("started");
  return script;
}

/** Plays moves in turn, by guests or scripts, the first mover's first. */
export async function play(movers, moves) {
  for (const [index, cell] of moves.split(" ").entries()) {
    const mover = movers[index % movers.length];
    if (mover instanceof Guest) await mover.move(cell);
    else mover.send("move", { cell });
    for (const each of movers)
      if (!(each instanceof Guest)) await each.hears("moved", `"cell":"${cell}"`);
  }
}
