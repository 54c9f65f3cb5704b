// The part of Playwright's pages and locators that a guest uses, for browsers that it cannot drive.

import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { until } from "../until.js";
import { installProbe } from "./probe.js";

const LIBRARY = "@testing-library/dom/dist/@testing-library/dom.umd.min.js";
const library = readFileSync(createRequire(import.meta.url).resolve(LIBRARY), "utf8");

/** A value as source. JSON would lose a regular expression. */
function source(value) {
  if (value === undefined || value instanceof RegExp) return `${value}`;
  if (Array.isArray(value)) return `[${value.map(source)}]`;
  if (value?.constructor !== Object) return JSON.stringify(value);
  return `{${Object.entries(value).map(([key, each]) => `${source(key)}:${source(each)}`)}}`;
}

/** A way to some elements, which `probe.js` follows anew each time. */
class Locator {
  constructor(browser, path = []) {
    this.browser = browser;
    this.path = path;
  }

  #step = (...step) => new Locator(this.browser, [...this.path, step]);
  #ask = (question, ...given) =>
    this.browser.evaluate(`probe.${question}(...${source([this.path, ...given])})`);
  #until = (question, ...given) => until(source(this.path), () => this.#ask(question, ...given));

  locator = (selector) => this.#step("locator", selector);
  getByRole = (role, options) => this.#step("getByRole", role, options);
  getByLabel = (label, options) => this.#step("getByLabel", label, options);
  getByText = (text, options) => this.#step("getByText", text, options);
  and = (other) => this.#step("and", other.path);
  or = (other) => this.#step("or", other.path);
  visible = () => this.#step("visible");
  first = () => this.#step("first");
  last = () => this.#step("last");

  count = () => this.#ask("count");
  isVisible = () => this.#ask("isVisible");
  getAttribute = async (name) => (await this.#until("attribute", name)).value;

  async waitFor({ state = "visible" } = {}) {
    const wanted = `${source(this.path)} to be ${state}`;
    await until(wanted, async () => state === ((await this.isVisible()) ? "visible" : "hidden"));
  }

  async click() {
    const { x, y } = await this.#until("aim");
    await this.browser.click(x, y);
  }

  async fill(text) {
    const { needsTyping } = await this.#until("startFilling", text);
    if (needsTyping) await (text ? this.browser.type(text) : this.browser.press("Delete"));
  }
}

export class Page extends Locator {
  /** `browser` is the few things that only its driver can do. */
  constructor(origin, faults, browser) {
    super(browser);
    this.origin = origin;
    this.faults = faults;
    this.keyboard = { press: browser.press, type: browser.type };
    this.mouse = { click: browser.click };
  }

  evaluate(script, given) {
    return this.browser.evaluate(`(${script})(${source(given)})`);
  }

  async goto(path) {
    await this.collectFaults();
    const { href } = new URL(path, this.origin);
    await this.browser.goto(href);
    await this.#settle(href);
  }

  async reload() {
    await this.collectFaults();
    const href = await this.evaluate(() => {
      window.isLeaving = true;
      return location.href;
    });
    await this.browser.reload();
    await this.#settle(href);
  }

  /** WebKit's driver may answer before the new document has loaded. */
  async #settle(href) {
    const isLoaded = (origin) =>
      location.origin === origin && !window.isLeaving && document.readyState === "complete";
    await until(`${href} to load`, () => this.evaluate(isLoaded, new URL(href).origin));
    if (await this.evaluate(() => "probe" in window)) return;
    await this.browser.evaluate(`(() => { ${library}\n;(${installProbe})(); })()`);
  }

  /** The probe's notes would go with its document. */
  async collectFaults() {
    this.faults.push(...(await this.evaluate(() => window.probe?.takeFaults() ?? [])));
  }

  async screenshot({ path }) {
    writeFileSync(path, await this.browser.screenshot());
  }
}
