// The smallest phones, their keyboards and their notches.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Guest, play, SMALL_PHONE, seatAgainstScript, spar } from "./guest.js";
import { Server } from "./programs.js";

/** Whether a tap on the middle of every element of this kind would reach it. */
const reachable = (guest, selector) =>
  guest.evaluate((kind) => {
    const isOnTop = (element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    };
    const all = [...document.querySelectorAll(kind)];
    return all.length > 0 && all.every(isOnTop);
  }, selector);

test("neither the coach's words nor a banner takes the buttons away", async (t) => {
  const ada = await Guest.open(t, await Server.start(t, "--rules", "gomoku"), SMALL_PHONE);
  const link = await ada.controlLink();
  await ada.fill("Your name", "ada");
  await ada.press("Join", "Play the bot");
  await ada.pick("Black, first");
  await ada.press("Start", "Hint");
  await ada.sees("Hint:");
  assert.ok(await ada.fits(".board, .prompt"));
  await ada.evaluate(() =>
    document.querySelector(".prompt strong").append(" and so on".repeat(60)),
  );
  assert.ok(await ada.fits(".prompt .actions"));
  await link.cut();
  for (const viewport of [SMALL_PHONE.viewport, { width: 568, height: 320 }]) {
    await ada.page.setViewportSize(viewport);
    assert.ok(await reachable(ada, ".actions .button, header a, .player"), `at ${viewport.width}`);
  }
});

test("above the chat's keyboard the whole board is in sight", async (t) => {
  const server = await Server.start(t, "--rules", "gomoku", "--clock", "10m");
  const ada = await Guest.join(t, server, "ada", SMALL_PHONE);
  await play([ada, await seatAgainstScript(ada, server)], "h8 i9");
  await ada.fill("Say something", "hm");
  await ada.page.setViewportSize({ width: 320, height: 308 });
  await ada.page.locator("[data-typing]").waitFor();
  assert.ok(await ada.fits(".board, .bottom .clock, .say"));
  assert.ok((await ada.page.locator(".board").boundingBox()).height >= 190);
  await ada.page.setViewportSize(SMALL_PHONE.viewport);
  await ada.control("Resign").waitFor();
});

test("a notch covers nothing", async (t) => {
  const [width, notch] = [844, 47];
  const device = { ...SMALL_PHONE, viewport: { width, height: 390 } };
  const ada = await Guest.join(t, await Server.start(t), "ada", device);
  const browser = await ada.context.newCDPSession(ada.page);
  await browser.send("Emulation.setSafeAreaInsetsOverride", {
    insets: { left: notch, right: notch, bottom: 21 },
  });
  const assertClear = async () => {
    for (const part of await ada.page.locator("a, button, .board, .card, .prompt").all()) {
      const box = await part.boundingBox();
      assert.ok(box.x >= notch && box.x + box.width <= width - notch, await part.textContent());
    }
  };
  await assertClear();
  await spar(ada);
  await ada.sees("Your move");
  await assertClear();
});

test("a turn that comes after a reload shows, and buzzes before any tap", async (t) => {
  const server = await Server.start(t);
  const ada = await Guest.join(t, server, "ada", SMALL_PHONE);
  const bob = await seatAgainstScript(ada, server);
  await ada.move("a1");
  await ada.reload();
  await ada.sees("Waiting for bob");
  const bar = () =>
    ada.evaluate(() => getComputedStyle(document.querySelector("header")).backgroundColor);
  const waiting = await bar();
  await ada.evaluate(() => {
    navigator.vibrate = (ms) => Object.assign(window, { buzzed: ms });
  });
  bob.send("move", { cell: "b2" });
  await ada.sees("Your move");
  assert.notEqual(await bar(), waiting);
  assert.ok(await ada.evaluate(() => window.buzzed));
});
