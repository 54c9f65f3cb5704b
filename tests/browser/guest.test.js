// What the other tests take on trust from a guest, in every browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Guest, PHONE } from "./guest.js";
import { Server } from "./programs.js";

test("a touch is repeated until the page takes it, and no longer", async (t) => {
  const ada = await Guest.open(t, await Server.start(t), PHONE);
  await ada.evaluate(() => {
    window.seen = { swallowed: 0, taken: 0 };
    const swallowTwo = (event) => {
      if (window.seen.swallowed === 2) return;
      window.seen.swallowed += 1;
      event.preventDefault();
      event.stopPropagation();
    };
    addEventListener("click", swallowTwo, true);
    document.querySelector("h1").onclick = () => (window.seen.taken += 1);
  });
  await ada.touch(ada.page.getByRole("heading"));
  assert.deepEqual(await ada.evaluate(() => window.seen), { swallowed: 2, taken: 1 });

  const isTaken = await ada.touchTwice(ada.page.getByRole("heading"));
  assert.equal(await ada.evaluate(() => window.seen.taken), isTaken ? 3 : 2);
});

test("an exception in the page fails its test, even after a reload", async (t) => {
  const server = await Server.start(t);
  const hooks = [];
  const ada = await Guest.open({ after: (hook) => hooks.push(hook) }, server);
  try {
    await ada.evaluate(() => {
      // The page's own code must throw: browsers keep quiet about a driver's.
      window.FormData = undefined;
    });
    await ada.fill("Your name", "ada");
    await ada.press("Join");
    await ada.reload();
  } finally {
    await assert.rejects(hooks[0], /TypeError/);
  }
});
