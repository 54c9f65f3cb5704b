import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Guest, PHONE, play, seatAgainstScript } from "./guest.js";
import { Server } from "./programs.js";

async function spar(t, device) {
  const ada = await Guest.join(t, await Server.start(t), "ada", device);
  await ada.press("Play the bot");
  await ada.page.getByRole("slider").fill("5");
  await ada.pick("X, first");
  await ada.press("Start");
  return ada;
}

/** The first of the cells that are described so. */
const cellThatIs = (guest, name) =>
  guest.page.getByRole("gridcell", { name }).first().getAttribute("data-cell");

test("a browser draws with the bot by following its hints", async (t) => {
  const ada = await spar(t, PHONE);
  await ada.sees("level 5");
  for (let moves = 0; moves < 5; moves++) {
    await ada.press("Hint");
    await ada.move(await cellThatIs(ada, /suggested/));
  }
  await ada.sees("No move is left");
  await ada.press("Rematch");
  await ada.page.getByRole("gridcell", { name: /X, last move/ }).waitFor();
});

test("the coach speaks of a blunder, and the move can be taken back", async (t) => {
  const ada = await spar(t, PHONE);
  await ada.move("a1");
  await ada.seesCell("b2, O, last move");
  await ada.move("b1");
  await ada.seesCell("c1, O, last move");
  await ada.move("c3");
  await ada.seesCell("c3, X, mistake");
  await ada.sees("bot won");
  await ada.press("Undo");
  await ada.seesCell("c3");
  await ada.move("a3");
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
  const download = ada.page.waitForEvent("download");
  await ada.press("Download game 1 as SGF");
  assert.match(readFileSync(await (await download).path(), "utf8"), /^\(;.*PB\[ada\].*;B\[aa\]/s);
});

test("the analysis board takes typed moves, and the server refuses an illegal one", async (t) => {
  const ada = await Guest.join(t, await Server.start(t), "ada", PHONE, "/#analysis");
  await ada.pick("Renju");
  // White has an open four, so every search is short.
  await ada.page.getByLabel("Start from these moves").fill("F8 a2, g8 a3 h7a4 h6 a5");
  await ada.page.keyboard.press("Enter");
  await ada.seesCell("h8, forbidden");
  await ada.touch(ada.cell("h8"));
  await ada.sees(/two open threes/);
  await ada.seesCell("h8, forbidden");
});

test("one puzzle is given up, and one is solved with the moves that analysis finds", async (t) => {
  const server = await Server.start(t);
  const ada = await Guest.open(t, server, PHONE, "/#puzzles");
  const puzzles = [];
  ada.page.on("websocket", (socket) =>
    socket.on(
      "framereceived",
      ({ payload }) => payload.includes('"type":"puzzle"') && puzzles.push(JSON.parse(payload)),
    ),
  );
  await ada.page.getByLabel("Your name").fill("ada");
  await ada.press("Join");
  const helper = await server.script("helper");
  await ada.press("Answer");
  await ada.sees("0 of 1 solved");
  await ada.pick("Tic-tac-toe");
  await ada.sees("Puzzles · Tic-tac-toe");
  const turn = ada.control("Answer");
  for (
    await turn.waitFor();
    await turn.isVisible();
    await turn.or(ada.control("Next puzzle")).waitFor()
  ) {
    const { rules, moves } = puzzles.at(-1);
    helper.send("analyze", { rules, moves });
    await ada.move((await helper.hears("analysis")).best[0].cell);
  }

  await ada.sees("1 of 2 solved");
});

test("a mistake comes back as a puzzle, with a hint, another try and a way to skip", async (t) => {
  const server = await Server.start(t);
  const ada = await Guest.join(t, server, "ada", PHONE);
  await play([ada, await seatAgainstScript(ada, server)], "a1 a2 b1 b2 c3 c2");
  await ada.sees("bob won");
  await ada.page.goto("/#puzzles");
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

test("a refusal reaches only the screen that asked", async (t) => {
  const ada = await Guest.open(t, await Server.start(t), PHONE);
  const held = {};
  held.promise = new Promise((resolve) => Object.assign(held, { resolve }));
  await ada.page.routeWebSocket("**/ws", (near) =>
    near.connectToServer().onMessage((message) => {
      if (message.includes("no_such_game")) held.resolve(() => near.send(message));
      else near.send(message);
    }),
  );
  await ada.page.reload();
  await ada.page.getByLabel("Your name").fill("ada");
  await ada.press("Join");
  await ada.page.goto("/#review/99");
  const deliver = await held.promise;
  await ada.page.goto("/#analysis");
  deliver();
  await ada.move("b2");
  await ada.sees("Move 1, best");
  assert.equal(await ada.page.getByText("no finished game").count(), 0);
});
