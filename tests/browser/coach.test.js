import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Guest, PHONE, play, seatAgainstScript, spar } from "./guest.js";
import { tapInto } from "./link.js";
import { Server } from "./programs.js";

test("the coach speaks of a blunder, and the move can be taken back", async (t) => {
  const ada = await Guest.join(t, await Server.start(t), "ada", PHONE);
  await spar(ada);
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

test("a finished game is saved as SGF", async (t) => {
  const server = await Server.start(t);
  const ada = await Guest.join(t, server, "ada");
  await play([ada, await seatAgainstScript(ada, server)], "a1 b2 b1 c1 c3 a3");
  await ada.press("Review", "Back");
  const download = ada.page.waitForEvent("download");
  await ada.press("Download game 1 as SGF");
  assert.match(readFileSync(await (await download).path(), "utf8"), /^\(;.*PB\[ada\].*;B\[aa\]/s);
});

test("a review that is opened again before its end is asked for anew", async (t) => {
  const ada = await Guest.open(t, await Server.start(t), PHONE);
  let firstId;
  await tapInto(ada.page, (near) =>
    near.connectToServer().onMessage((message) => {
      const { type, id, done } = JSON.parse(message);
      if (type === "review") firstId ??= id;
      const endsTheFirst = type === "review" && id === firstId && done;
      if (!endsTheFirst) near.send(message);
    }),
  );
  await ada.reload();
  await ada.fill("Your name", "ada");
  await ada.press("Join", "Two at this device");
  await play([ada], "a1 a2 b1 b2 c1");
  await ada.press("Review");
  await ada.sees("Reviewing…");
  await ada.press("Back", "Review");
  await ada.sees("The end.");
});

test("the analysis board takes typed moves, and the server refuses an illegal one", async (t) => {
  const ada = await Guest.join(t, await Server.start(t), "ada", PHONE, "/#analysis");
  await ada.pick("Renju");
  // White has an open four, so every search is short.
  await ada.fill("Moves, SGF or a gomocalc link", "F8 a2, g8 a3 h7a4 h6 a5");
  await ada.page.keyboard.press("Enter");
  await ada.seesCell("h8, forbidden");
  await ada.touch(ada.cell("h8"));
  await ada.sees(/two open threes/);
  await ada.seesCell("h8, forbidden");
});

test("the analysis board begins anew in a browser whose storage is turned off", async (t) => {
  const ada = await Guest.open(t, await Server.start(t), PHONE, "/#analysis");
  await ada.page.addInitScript(() =>
    Object.defineProperty(globalThis, "localStorage", {
      get() {
        throw new DOMException("Access is denied.", "SecurityError");
      },
    }),
  );
  await ada.reload();
  await ada.fill("Your name", "ada");
  await ada.press("Join", "Open…", "Begin with an empty board");
  await ada.seesNo("Begin with an empty board");
});

test("one puzzle is given up, and one is solved with the moves that analysis finds", async (t) => {
  const server = await Server.start(t);
  const ada = await Guest.open(t, server, PHONE, "/#puzzles");
  const puzzles = [];
  await tapInto(ada.page, (near) =>
    near.connectToServer().onMessage((message) => {
      if (message.includes('"type":"puzzle"')) puzzles.push(JSON.parse(message));
      near.send(message);
    }),
  );
  await ada.reload();
  await ada.fill("Your name", "ada");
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

test("a refusal reaches only the screen that asked", async (t) => {
  const ada = await Guest.open(t, await Server.start(t), PHONE);
  const held = {};
  held.promise = new Promise((resolve) => Object.assign(held, { resolve }));
  await tapInto(ada.page, (near) =>
    near.connectToServer().onMessage((message) => {
      if (message.includes("no_such_game")) held.resolve(() => near.send(message));
      else near.send(message);
    }),
  );
  await ada.reload();
  await ada.fill("Your name", "ada");
  await ada.press("Join");
  await ada.visit("/#review/99");
  const deliver = await held.promise;
  await ada.visit("/#analysis");
  deliver();
  await ada.move("b2");
  await ada.sees("Move 1, best");
  assert.equal(await ada.page.getByText("no finished game").count(), 0);
});

test("the level that was reached stays on the page after a game of other rules", async (t) => {
  const server = await Server.start(t);
  const ada = await Guest.join(t, server, "ada", PHONE);
  const key = await ada.evaluate(() => JSON.parse(localStorage.inarow).key);
  const script = await server.script("ada", { key });
  for (const rules of ["gomoku", "3,3,3"]) {
    script.send("seek", { opponent: "bot", rules, side: "x", auto_level: rules === "gomoku" });
    await script.hears("started");
    script.send("resign");
    await script.hears("ended");
  }
  await ada.tab("Learn");
  await ada.sees("Gomoku: level 1.8 as Black, level 1.4 as White");
});
