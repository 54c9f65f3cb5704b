// What guests do most. This runs in every browser, so of `guest.page` it can use only what
// `drivers/page.js` has.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Guest, LAPTOP, PHONE, play, seatAgainstScript, spar } from "./guest.js";
import { Server } from "./programs.js";

test("a guest joins under a name, and is known after a reload", async (t) => {
  const ada = await Guest.open(t, await Server.start(t), PHONE);
  assert.deepEqual(
    await ada.evaluate(() => ({ width: innerWidth, height: innerHeight })),
    PHONE.viewport,
  );
  await ada.fill("Your name", "ada");
  await ada.press("Join");
  await ada.sees("Pick a game");
  await ada.reload();
  await ada.press("ada");
  await ada.sees("You play as ada.");
  assert.doesNotMatch(await ada.text(), /Your name/);
});

test("two browsers meet in two taps each, play, talk and play again", async (t) => {
  const server = await Server.start(t, "--clock", "10m+5", "--bot-after", "600");
  const ada = await Guest.join(t, server, "ada", PHONE);
  const bob = await Guest.join(t, server, "bob", LAPTOP);
  assert.equal(await ada.evaluate(() => isSecureContext), false);
  await ada.press("Play");
  await ada.sees("Looking for an opponent");
  await bob.press("Play");
  await ada.sees(/Your move|Waiting for bob/);
  const [x, o] = (await ada.evaluate(() => document.title)).includes("Your move")
    ? [ada, bob]
    : [bob, ada];

  await play([x, o], "a1 a2 b1 b2 c1");
  await x.sees("You won");
  await o.seesCell("c1, X, last move, winning line");
  await x.sees(/1\d\d\d \+\d+/);
  await o.say("good game");
  await x.sees("good game");

  await o.press("Rematch");
  await x.press("Accept rematch");
  await o.sees("Your move");
  await o.seesCell("a1");
});

test("a browser draws with the bot by following its hints", async (t) => {
  const ada = await Guest.join(t, await Server.start(t), "ada", PHONE);
  await spar(ada);
  await ada.sees("level 5");
  for (let moves = 0; moves < 5; moves++) {
    await ada.press("Hint");
    await ada.move(await ada.seesCell(/suggested/));
  }
  await ada.sees("No move is left");
  await ada.press("Rematch");
  await ada.seesCell(/X, last move/);
});

test("a challenge leads to a game with chat, which fits a phone and outlives a reload", async (t) => {
  const server = await Server.start(t, "--rules", "gomoku", "--clock", "10m");
  const ada = await Guest.join(t, server, "ada", PHONE);
  const bob = await Guest.join(t, server, "bob");
  await ada.tab("People");
  await ada.say("a game, bob?");
  await bob.sees("a game, bob?");
  await ada.press("Challenge bob");
  await ada.pick("Black, first");
  await ada.press("Send the challenge");
  await bob.press("Accept");
  await play([ada, bob], "h8 i9");
  assert.ok(await ada.fits(".board, .clock, .prompt"));
  assert.ok(await bob.fits(".board, .clock, .prompt"));
  await bob.say("good luck");
  await ada.sees("good luck");

  await ada.reload();
  await ada.seesCell("i9, White, last move");
  await ada.move("h9");
  await bob.seesCell("h9, Black, last move");
});

test("both browsers are back in their seats after SIGKILL and a restart", async (t) => {
  const server = await Server.start(t, "--rules", "gomoku");
  const ada = await Guest.join(t, server, "ada", PHONE);
  const bob = await Guest.join(t, server, "bob");
  await ada.press("Other game");
  await ada.pick("Black, first");
  await ada.press("Look for an opponent");
  await bob.press("Play ada");
  await play([ada, bob], "h8 i9 h9");

  await server.stop("SIGKILL");
  await ada.sees("Your seat is kept");
  await server.start();
  for (const guest of [ada, bob]) await guest.seesNo("Reconnecting");
  await play([bob, ada], "h7 g8");
  await bob.seesCell("h8, Black");
});

test("a tournament is opened, entered, played and won", async (t) => {
  const server = await Server.start(t);
  const olga = await Guest.join(t, server, "olga", LAPTOP, await server.organiserLink());
  await olga.tab("Tournaments");
  await olga.press("New tournament");
  await olga.fill("Rounds", "1");
  await olga.fill("Pause", "0");
  await olga.press("Open for entries");
  const ada = await Guest.join(t, server, "ada", PHONE);
  await ada.press("Enter");
  await ada.sees("You are in");
  const bob = await server.script("bob");
  bob.send("enter", { tournament: 1 });
  await olga.page.getByRole("row", { name: "bob" }).waitFor();
  await olga.press("Start", "Start now");

  if ((await bob.hears("started")).x === "ada") await play([ada, bob], "a1 a2 b1 b2 c1");
  else await play([bob, ada], "a2 a1 b2 b1 c3 c1");
  await ada.press("Standings");
  for (const guest of [ada, olga]) await guest.sees("ada won");
});

test("a review is studied as a tree, which the browser keeps for a server that has lost it", async (t) => {
  const server = await Server.start(t);
  const ada = await Guest.join(t, server, "ada");
  await play([ada, await seatAgainstScript(ada, server)], "a1 b2 b1 c1 c3 a3");
  await ada.press("Review", "Study");
  // The review has a button of the same name, until the board takes its place.
  await ada.control("Download SGF").waitFor();
  await ada.press("Next move");
  await ada.move("c3");
  await ada.seesCell("c3, O, last move");
  await server.stop("SIGKILL");
  await server.start();
  await ada.reload();
  await ada.seesCell("c3, O, last move");
  await ada.press("Undo", "End", "Previous move");
  await ada.sees(/blunder: c3 throws away/);
});

test("a review leads to the mistake, where a better move can be tried", async (t) => {
  const server = await Server.start(t);
  const ada = await Guest.join(t, server, "ada");
  const bob = await seatAgainstScript(ada, server);
  await play([ada, bob], "a1 b2");
  assert.equal(await ada.control("Hint").count(), 0);
  await play([ada, bob], "b1 c1 c3 a3");
  await ada.press("Review", "Next mistake");
  await ada.sees("Move 5, blunder");
  await ada.seesCell("a3, good move");
  await ada.press("Show the line");
  await ada.sees(/Play could go a3 a2/);
  await ada.press("Next move");
  await ada.page.keyboard.press("ArrowLeft");
  await ada.seesCell("c1, O, last move");
  await ada.touch(ada.cell("a3"));
  await ada.seesCell("a2, suggested");
  await ada.press("To the game");
  await ada.seesCell("a3");

  await ada.press("Back");
  await ada.sees("Your commonest mistakes");
});

test("a mistake comes back as a puzzle, with a hint, another try and a way to skip", async (t) => {
  const server = await Server.start(t);
  const ada = await Guest.join(t, server, "ada", PHONE);
  await play([ada, await seatAgainstScript(ada, server)], "a1 a2 b1 b2 c3 c2");
  await ada.sees("bob won");
  await ada.visit("/#puzzles");
  await ada.pick("Tic-tac-toe");
  await ada.sees("In your game you played c3");
  await ada.press("Hint");
  await ada.sees("One stone completes a line");
  await ada.move("a3");
  await ada.sees("0 of 1 solved");
  await ada.press("Try again");
  await ada.move("c1");
  await ada.sees("Solved.");
  await ada.pick("Defence");
  await ada.sees(/every move loses but one|Find a defence/);
  await ada.press("Skip");
  await ada.control("Hint").waitFor();
  await ada.sees("0 of 1 solved");
});
