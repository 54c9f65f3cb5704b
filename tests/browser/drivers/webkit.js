// WebKitGTK, through Selenium. Its driver holds one session, so each guest has a browser.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { Builder, Key } from "selenium-webdriver";
import { DriverService } from "selenium-webdriver/remote/index.js";
import { until } from "../until.js";
import { Page } from "./page.js";
import { allow, PROXY_PORT } from "./proxy.js";

const home = mkdtempSync(join(tmpdir(), "inarow-webkit-"));
after(() => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));

// WebKit takes reduced motion from GTK, and the window's own widgets are wider than a phone.
const gtk = join(home, ".config/gtk-3.0");
mkdirSync(gtk, { recursive: true });
writeFileSync(join(gtk, "settings.ini"), "[Settings]\ngtk-enable-animations=false\n");
writeFileSync(join(gtk, "gtk.css"), "* { min-width: 0; padding: 0; margin: 0; font-size: 1px; }\n");

const { PATH, DISPLAY, XAUTHORITY } = process.env;
const ENVIRONMENT = { PATH, DISPLAY, XAUTHORITY, HOME: home, NO_AT_BRIDGE: "1" };
const PROXY = `127.0.0.1:${PROXY_PORT}`;
const CAPABILITIES = {
  browserName: "MiniBrowser",
  proxy: { proxyType: "manual", httpProxy: PROXY, sslProxy: PROXY },
};

/** WebDriver sizes the window, which is the page and a tool bar. */
async function setViewport(driver, { width, height }) {
  await until(`a window of ${width} by ${height}`, async () => {
    const [inner, outer] = await driver.executeScript(() => [
      { width: innerWidth, height: innerHeight },
      { width: outerWidth, height: outerHeight },
    ]);
    if (inner.width === width && inner.height === height) return true;
    const size = { width, height: height + outer.height - inner.height };
    await driver.manage().window().setRect(size);
  });
}

/** A page that shares nothing with any other, and adds what goes wrong in it to `faults`. */
export async function open(origin, device, faults) {
  const service = new DriverService.Builder(process.env.WEBKIT_DRIVER)
    .setLoopback(true)
    .setEnvironment(ENVIRONMENT)
    .build();
  const driver = new Builder()
    .disableEnvironmentOverrides()
    .usingServer(await service.start())
    .withCapabilities(CAPABILITIES)
    .build();
  const forbid = allow(origin, faults);
  const quit = () => driver.quit().finally(() => service.kill().finally(forbid));
  try {
    await driver;
    await setViewport(driver, device.viewport);
  } catch (error) {
    await quit();
    throw error;
  }
  const type = (keys) => driver.actions().sendKeys(keys).perform();
  const page = new Page(origin, faults, {
    goto: (url) => driver.get(url),
    reload: () => driver.navigate().refresh(),
    evaluate: (expression) => driver.executeScript(`return ${expression}`),
    click: (x, y) => driver.actions().move({ x, y, duration: 0 }).press().release().perform(),
    type,
    // WebDriver writes `ArrowLeft` as `ARROW_LEFT`.
    press: (key) => type(Key[key.replace(/\B[A-Z]/g, "_$&").toUpperCase()] ?? key),
    screenshot: async () => Buffer.from(await driver.takeScreenshot(), "base64"),
  });
  return { page, close: () => page.collectFaults().finally(quit) };
}
