// A guest in the browser that `BROWSER` names, who acts only through what the page shows.

import assert from "node:assert/strict";
import { Link } from "./link.js";
import { LAN_NAME } from "./programs.js";
import { tapDated, tapUntilTaken } from "./taps.js";

const driver = await import(`./drivers/${process.env.BROWSER ?? "chromium"}.js`);

/** The time between the taps of a finger that bounces. */
const BOUNCE_MS = 200;

/** Only Chromium has a finger. Elsewhere a phone is a small window with a mouse. */
export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
export const SMALL_PHONE = { ...PHONE, viewport: { width: 320, height: 568 } };
export const LAPTOP = { viewport: { width: 1366, height: 700 } };
export const PROJECTOR = { viewport: { width: 1920, height: 1080 } };

/** The browsers that each test has open. */
const opened = new WeakMap();

/** One hook closes them all, since a hook that fails keeps the later ones from running. */
function closeAfter(t, close, faults) {
  if (!opened.has(t)) {
    opened.set(t, []);
    t.after(async () => {
      await Promise.all(opened.get(t).map((each) => each.close()));
      assert.deepEqual(
        opened.get(t).flatMap((each) => each.faults),
        [],
      );
    });
  }
  opened.get(t).push({ close, faults });
}

/** In Chromium `page` and `context` are Playwright's. Elsewhere `page` is `drivers/page.js`. */
export class Guest {
  /** The test fails on any exception in the page, breach of its policy, or request to elsewhere. */
  static async open(t, server, device = LAPTOP, path = "/") {
    const faults = [];
    const { close, ...parts } = await driver.open(
      `http://${LAN_NAME}:${server.port}`,
      device,
      faults,
    );
    closeAfter(t, close, faults);
    const guest = Object.assign(new Guest(), parts);
    await guest.visit(path);
    return guest;
  }

  static async join(t, server, name, device, path) {
    const guest = await Guest.open(t, server, device, path);
    await guest.fill("Your name", name);
    await guest.press("Join");
    await guest.page.getByRole("banner").waitFor();
    return guest;
  }

  async visit(path) {
    await this.page.goto(path);
  }

  async reload() {
    await this.page.reload();
  }

  /** Reloads with a link that the test can tamper with. Only in Chromium. */
  async controlLink() {
    const link = await Link.between(this);
    await this.reload();
    return link;
  }

  /** Runs a function in the page, with one argument. */
  evaluate(script, given) {
    return this.page.evaluate(script, given);
  }

  /** All the text that the page shows. */
  text() {
    // biome-ignore lint/performance/useDomNodeTextContent: hidden text must be left out
    return this.evaluate(() => document.body.innerText);
  }

  async screenshot(path) {
    // WebKit gives the last frame that it painted.
    await this.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done()))),
    );
    await this.page.screenshot({ path });
  }

  /** Taps until the page takes a tap, which it does exactly once. Gives its point and time. */
  touch(locator) {
    return tapUntilTaken(this.page, () => (this.hasTouch ? locator.tap() : locator.click()));
  }

  /** Touches, then taps the same point again, whatever is there. Says whether that was taken. */
  async touchTwice(locator) {
    const { x, y, at } = await this.touch(locator);
    const { touchscreen, mouse } = this.page;
    const again = () => (this.hasTouch ? touchscreen.tap(x, y) : mouse.click(x, y));
    return Boolean(await tapDated(this.page, at + BOUNCE_MS, again));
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
    // A dialog's choice stands after one of the same name behind it.
    for (const name of names)
      await this.touch(this.page.getByRole("radio", { name, exact: true }).last());
  }

  fill(label, text) {
    return this.page.getByLabel(label).fill(text);
  }

  sees(text) {
    return this.page.getByText(text).visible().first().waitFor();
  }

  /** Waits until a text is gone. */
  seesNo(text) {
    return this.page.getByText(text).visible().first().waitFor({ state: "hidden" });
  }

  /** Waits until a cell is described so, as in `h8, Black, last move`, and gives its name. */
  seesCell(description) {
    const cell = this.page.getByRole("gridcell", { name: description, exact: true });
    return cell.visible().first().getAttribute("data-cell");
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
      .getByRole("gridcell", { name: new RegExp(`^${cell}, (Black|White|Red|Yellow|X|O)`) })
      .waitFor();
  }

  async say(text) {
    await this.page.getByRole("textbox", { name: "Say something" }).fill(text);
    await this.page.keyboard.press("Enter");
  }

  /** Whether every element of this kind lies wholly in the window. */
  fits(selector) {
    return this.evaluate((kind) => {
      const boxes = [...document.querySelectorAll(kind)].map((it) => it.getBoundingClientRect());
      const isInside = ({ top, left, bottom, right }) =>
        top >= 0 && left >= 0 && bottom <= innerHeight && right <= innerWidth;
      return boxes.length > 0 && boxes.every(isInside);
    }, selector);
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

/** Seats a guest against the strongest bot, to move first. */
export async function spar(guest) {
  await guest.press("Play the bot");
  await guest.page.getByRole("slider").fill("5");
  await guest.pick("X, first");
  await guest.press("Start");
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
