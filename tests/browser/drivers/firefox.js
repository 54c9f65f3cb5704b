// Firefox, through Puppeteer. Playwright's own way in needs commands that the ESR lacks.

import { after } from "node:test";
import puppeteer from "puppeteer-core";
import { PATIENCE_MS } from "../programs.js";
import { Page } from "./page.js";
import { allow, PROXY_PORT } from "./proxy.js";

const browser = await puppeteer.launch({
  browser: "firefox",
  executablePath: process.env.FIREFOX,
  timeout: PATIENCE_MS,
  extraPrefsFirefox: {
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.http_port": PROXY_PORT,
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.ssl_port": PROXY_PORT,
    // Firefox's own services would otherwise go round a proxy that refuses them.
    "network.proxy.allow_bypass": false,
    "network.proxy.failover_direct": false,
    "network.dns.disabled": true,
    "ui.prefersReducedMotion": 1,
  },
});
after(() => browser.close());

/** A page that shares nothing with any other, and adds what goes wrong in it to `faults`. */
export async function open(origin, device, faults) {
  const context = await browser.createBrowserContext();
  // A tab behind another would be hidden, and its timers slowed.
  const tab = await context.newPage({ type: "window" });
  tab.setDefaultTimeout(PATIENCE_MS);
  tab.on("pageerror", (error) => faults.push(error.stack));
  await tab.setViewport(device.viewport);
  const forbid = allow(origin, faults);
  const page = new Page(origin, faults, {
    goto: (url) => tab.goto(url),
    reload: () => tab.reload(),
    evaluate: (expression) => tab.evaluate(expression),
    click: (x, y) => tab.mouse.click(x, y),
    type: (text) => tab.keyboard.type(text),
    press: (key) => tab.keyboard.press(key),
    screenshot: () => tab.screenshot(),
  });
  const close = () => page.collectFaults().finally(() => context.close().finally(forbid));
  return { page, close };
}
