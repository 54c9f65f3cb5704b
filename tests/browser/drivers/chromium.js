// Chromium, through Playwright.

import { after } from "node:test";
import { chromium } from "playwright-core";
import { LAN_NAME, PATIENCE_MS } from "../programs.js";

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: [
    "--disable-gpu",
    "--disable-quic",
    "--no-proxy-server",
    `--host-resolver-rules=MAP ${LAN_NAME} 127.0.0.1, MAP * ~NOTFOUND`,
  ],
});
after(() => browser.close());

/** A page that shares nothing with any other, and adds what goes wrong in it to `faults`. */
export async function open(origin, device, faults) {
  const context = await browser.newContext({ reducedMotion: "reduce", ...device, baseURL: origin });
  context.setDefaultTimeout(PATIENCE_MS);
  context.on("weberror", (fault) => faults.push(fault.error().stack));
  context.on(
    "console",
    (line) => /Security.Policy|404/.test(line.text()) && faults.push(line.text()),
  );
  context.on("request", (request) => request.url().includes(origin) || faults.push(request.url()));
  const page = await context.newPage();
  return { page, context, hasTouch: device.hasTouch, close: () => context.close() };
}
