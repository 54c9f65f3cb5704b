// The first screen's pictures, the rack, and two people at one device.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Guest, PHONE, play, SMALL_PHONE } from "./guest.js";
import { Server } from "./programs.js";

test("a picture picks the game, unless the house names one", async (t) => {
  const server = await Server.start(t);
  const ada = await Guest.join(t, server, "ada", SMALL_PHONE);
  assert.ok(await ada.fits(".pictures .board, .hero .primary"));
  await ada.pick("Connect Four");
  await ada.reload();
  await ada.press("Play");
  await ada.sees("Looking for an opponent");
  const bob = await server.script("bob", { knows: ["gravity"] });
  bob.send("seek");
  assert.equal((await bob.hears("started")).rules, "7,6,4,gravity");

  const cy = await Guest.join(t, await Server.start(t, "--rules", "renju"), "cy");
  await cy.sees("The house’s game");
  assert.equal(await cy.page.getByRole("radio").count(), 0);
});

test("two at one phone play, take back, reload and review, and the server keeps nothing", async (t) => {
  const server = await Server.start(t);
  const ada = await Guest.join(t, server, "ada", PHONE);
  await ada.pick("Connect Four");
  await ada.press("Two at this device");
  await ada.sees("Red to move");
  assert.equal(await ada.touchTwice(ada.cell("d6")), false, "a bounce drops no second disc");
  await ada.seesCell("d1, Red, last move");
  await play([ada], "d2 e1 a1");
  await ada.press("Undo");
  await ada.seesCell("a1");
  await ada.reload();
  await ada.sees("Yellow to move");
  await ada.press("Back", "Back to your game for two");
  await play([ada], "e2 f1 c1 g1");
  await ada.sees("Red won.");
  await ada.press("Review");
  await ada.sees("The end.");
  await ada.press("Next mistake");
  await ada.sees("Move 3, blunder");
  await ada.reload();
  await ada.press("Back");
  await ada.sees("Red won.");
  await ada.press("Again");
  await ada.seesCell("d1");
  await ada.visit("/#learn");
  await ada.sees("None yet. Finish a game");
});

test("they can have any rules, and a dead link changes nothing on their board", async (t) => {
  const ada = await Guest.join(t, await Server.start(t), "ada");
  const link = await ada.controlLink();
  await ada.press("Two at this device", "New");
  await ada.pick("Renju");
  await ada.press("Start");
  await play([ada], "g8 a1 i8 c1 h7 e1 h9 g1");
  await ada.seesCell("h8, forbidden");
  await ada.touch(ada.cell("h8"));
  await ada.sees(/two open threes/);
  await link.cut();
  await ada.touch(ada.cell("k10"));
  await ada.sees("There is no connection");
  await link.mend();
  await ada.seesCell("k10");
  await ada.move("k11");
  await ada.press("New");
  await ada.pick("Other", "Fall");
  await ada.press("Give up and start");
  await ada.sees("10×10, 4 in a row with gravity");
  await ada.touch(ada.cell("j10"));
  await ada.seesCell("j1, Red, last move");
});

test("the analysis board takes a rack's columns", async (t) => {
  const ada = await Guest.join(t, await Server.start(t), "ada", PHONE, "/#analysis");
  await ada.pick("Connect Four");
  for (const [typed, last] of [
    ["445566", "f2, Yellow, last move"],
    ["D, d e", "e1, Red, last move"],
  ]) {
    await ada.fill("Moves, SGF or a gomocalc link", typed);
    await ada.page.keyboard.press("Enter");
    await ada.seesCell(last);
  }
});
