// Taps that nobody meant. `walk.test.js` doubles every tap; these need a place or a moment.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Guest, PHONE, play, SMALL_PHONE, seatAgainstScript } from "./guest.js";
import { Server } from "./programs.js";
import { tapDated } from "./taps.js";

const now = (guest) => guest.evaluate(() => performance.now());

async function middle(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

/** Taps a control as a finger would that came down so soon after a moment. */
async function tapJustAfter(guest, moment, locator) {
  const { x, y } = await middle(locator);
  return tapDated(guest.page, moment + 200, () => guest.page.touchscreen.tap(x, y));
}

test("an offer that arrives under a finger is not accepted, and can be a moment later", async (t) => {
  const server = await Server.start(t);
  const ada = await Guest.join(t, server, "ada", PHONE);
  const bob = await seatAgainstScript(ada, server);
  await play([ada, bob], "a1 b2");
  const asked = await now(ada);
  bob.send("draw");
  assert.equal(await tapJustAfter(ada, asked, ada.control("Accept")), undefined);
  await ada.press("Accept");
  assert.equal((await bob.hears("ended")).reason, "agreement");
});

test("a row that slides under a finger is not taken", async (t) => {
  const server = await Server.start(t);
  const ada = await Guest.join(t, server, "ada", PHONE);
  const [bob, cy] = [await server.script("bob"), await server.script("cy")];
  bob.send("seek", { opponent: "human", rules: "renju" });
  await bob.hears("waiting");
  cy.send("seek", { opponent: "human", rules: "caro" });
  await ada.control("Play cy").waitFor();
  // The second opening is taken only once the rows are no longer new.
  await ada.press("Other game", "Close", "Other game", "Close");
  const left = await now(ada);
  bob.send("cancel");
  await ada.control("Play bob").waitFor({ state: "hidden" });
  await ada.control("Play cy").scrollIntoViewIfNeeded();
  assert.equal(await tapJustAfter(ada, left, ada.control("Play cy")), undefined);
});

test("a slider that opens under a finger keeps its value", async (t) => {
  const ada = await Guest.join(t, await Server.start(t), "ada", SMALL_PHONE);
  const opened = await now(ada);
  await ada.press("Play the bot");
  const slider = ada.page.getByRole("slider");
  await tapJustAfter(ada, opened, slider);
  assert.equal(await slider.inputValue(), "2");
  const { x, y } = await middle(slider);
  await tapDated(ada.page, (await now(ada)) + 1000, () => ada.page.touchscreen.tap(x, y));
  await ada.sees("Level 3");
});

test("a tap anywhere in a column drops one disc, however quickly the answer comes", async (t) => {
  const server = await Server.start(t);
  const ada = await Guest.join(t, server, "ada", SMALL_PHONE);
  const knows = ["gravity"];
  const bob = await server.script("bob", { knows });
  bob.send("seek", { opponent: "human", side: "o", rules: "connect4" });
  await ada.press("Play bob");
  await ada.page.locator(".board-playable").waitFor();
  const { x, y, at } = await ada.touch(ada.cell("d6"));
  await bob.hears("moved", '"cell":"d1"');
  bob.send("move", { cell: "d2" });
  await ada.seesCell("d2, Yellow, last move");
  await tapDated(ada.page, at + 200, () => ada.page.touchscreen.tap(x, y));
  await ada.cell("d6").focus();
  for (const key of ["ArrowRight", "Enter"]) await ada.page.keyboard.press(key);
  await ada.seesCell("e1, Red, last move");
  await ada.seesCell("d3");
});

test("quick taps on the board and through a review all count", async (t) => {
  const server = await Server.start(t);
  const ada = await Guest.join(t, server, "ada", PHONE);
  const bob = await seatAgainstScript(ada, server, { rules: "gomoku" });
  assert.ok(await ada.touchTwice(ada.cell("h8")));
  await bob.hears("moved", "h8");
  await play([bob, ada], "a1 h9 a2 h10 a3");
  bob.send("resign");
  await ada.press("Review");
  await ada.control("Previous move").waitFor();
  assert.ok(await ada.touchTwice(ada.control("Previous move")));
  await ada.seesCell("a2, White, last move");
});

test("under lag, a tournament that is asked for three times opens once", async (t) => {
  const server = await Server.start(t);
  const olga = await Guest.open(t, server, PHONE, await server.organiserLink());
  const lag = await olga.controlLink();
  await olga.fill("Your name", "olga");
  await olga.press("Join");
  await olga.tab("Tournaments");
  await olga.press("New tournament");
  lag.isDeaf = true;
  await olga.press("Open for entries", "Open for entries");
  assert.equal(lag.sent.filter(({ type }) => type === "create_tournament").length, 1);
  lag.isDeaf = false;
  await olga.reload();
  await olga.press("Open for entries");
  await olga.sees("Nobody has entered yet");
  const bob = await server.script("bob");
  bob.send("tournaments");
  assert.equal((await bob.hears("tournaments")).tournaments.length, 1);
});
