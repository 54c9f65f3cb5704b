import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Guest, LAPTOP, PHONE, play, seatAgainstScript } from "./guest.js";
import { tapInto } from "./link.js";
import { exploreOnTheWeb, folder, Server } from "./programs.js";
import { until } from "./until.js";

const PASTE = "Moves, SGF or a gomocalc link";
const STUDY = "(;RU[Renju]EV[Spring cup]XX[unknown];B[hh]C[<b>usual</b>];W[hg](;B[ig])(;B[jf]))";
/** h8 with a comment in GBK, and then h9 with a label, or i9. */
const LIBRARY = Buffer.from(
  `ff52656e4c6962ff0304${"ff".repeat(10)}7808d5c5000068c1000161006940`,
  "hex",
);

const board = (t, server, device = PHONE) => Guest.join(t, server, "ada", device, "/#analysis");

async function open(guest, name, content) {
  await guest.page
    .getByLabel("A file")
    .setInputFiles({ name, mimeType: "", buffer: Buffer.from(content) });
}

async function downloaded(guest, button = "Download SGF") {
  const download = guest.page.waitForEvent("download");
  await guest.press(button);
  return readFileSync(await (await download).path(), "utf8").replaceAll("\n(", "(");
}

test("a file and the work on it outlive a reload, the server, and the tab", async (t) => {
  const server = await Server.start(t);
  const ada = await board(t, server);
  await ada.press("Open…");
  await open(ada, "cup.sgf", STUDY);
  await ada.sees("Spring cup");
  await ada.press("Next move");
  await ada.sees("<b>usual</b>");
  await ada.move("a1");
  await ada.fill("Comment", "too far");
  await ada.reload();
  await ada.seesCell("a1, White, last move");
  await ada.press("Make main line");
  await ada.page.locator("button:disabled", { hasText: "Make main line" }).waitFor();

  await server.stop("SIGKILL");
  await server.start();
  await ada.evaluate(() => sessionStorage.clear());
  await ada.reload();
  await ada.seesCell("a1, White, last move");
  assert.match(
    await downloaded(ada),
    /XX\[unknown\].*usual<\/b>\]\(;W\[ao\]C\[too far\]\)\(;W\[hg\]/,
  );
  await ada.press("Undo");
  await ada.page.locator("button:enabled", { hasText: "Make main line" }).waitFor();
});

test("a library opens in its encoding, and unsaved work waits to be opened again", async (t) => {
  const ada = await board(t, await Server.start(t), LAPTOP);
  await ada.move("b2");
  await ada.press("Open…");
  await open(ada, "notes.txt", "no game");
  await ada.sees("is in no format that inarow reads");
  await ada.page.getByLabel("Its encoding").selectOption("gbk");
  await open(ada, "book.lib", LIBRARY);
  await ada.sees("Analysis · Renju");
  await ada.press("Next move");
  await ada.sees("张");
  await ada.seesCell(/^h9, label a/);
  await ada.press("Branch i9");
  await ada.seesCell("i9, White, last move");
  await ada.press("Open…", "Open study.sgf");
  await ada.seesCell("b2, X, last move");
});

test("a problem is set up, defended, labelled, turned and copied", async (t) => {
  const ada = await board(t, await Server.start(t));
  await ada.pick("+X");
  for (const cell of ["a1", "b1"]) await ada.move(cell);
  await ada.pick("+O");
  await ada.move("b2");
  await ada.press("Give O the move");
  await ada.pick("Play", "Defences");
  await ada.sees("X threatens to win. Only these hold. The threat: c1.");
  await ada.press("Line after c1", "Play it out");
  await ada.sees("A draw.");
  await ada.press("Start");
  await ada.pick("Label");
  await ada.touch(ada.cell("c3"));
  await ada.fill("Up to 8", "A");
  await ada.press("Write it", "Turn");
  await ada.seesCell(/^a3, label A/);
  await ada.press("Copy…");
  assert.match(
    await ada.page.getByLabel("SGF", { exact: true }).inputValue(),
    /AB\[ca\]\[cb\]AW\[bb\]PL\[W\]/,
  );
  assert.match(await downloaded(ada, "Download a picture"), /^<svg.*>A<\/text>/);
});

test("the engine thinks only while the board is in sight", async (t) => {
  const ada = await board(t, await Server.start(t));
  const asked = [];
  await tapInto(ada.page, (near) => {
    const far = near.connectToServer();
    near.onMessage((message) => {
      asked.push(...(message.match(/(?<="type":")\w*think\w*/) ?? []));
      far.send(message);
    });
  });
  await ada.reload();
  await ada.fill(PASTE, "https://gomocalc.com/#/h8i9");
  await ada.press("Add");
  await ada.sees("Analysis · Gomoku");
  await ada.sees(/depth \d/);
  const hide = (value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  };
  for (const [act, last] of [
    [() => ada.evaluate(hide, true), "stop_thinking"],
    [() => ada.evaluate(hide, false), "think"],
    [() => ada.press("Back"), "stop_thinking"],
  ]) {
    await act();
    await until(last, () => asked.at(-1) === last);
  }
});

test("a server's game is found on the board, and its review becomes a tree", async (t) => {
  const server = await Server.start(t);
  const ada = await Guest.join(t, server, "ada");
  await play([ada, await seatAgainstScript(ada, server)], "a1 b2 b1 c1 c3 a3");
  await ada.press("Review", "Study", "End", "Previous move");
  await ada.sees(/blunder: c3 throws away/);
  await ada.press("New game");
  await ada.move("c3");
  await ada.sees("In 1 of 1 games");
  await ada.press("Open ada v bob, W+", "Next move");
  await ada.seesCell("b2, O, last move");
});

test("two tabs that go different ways each keep their own work", async (t) => {
  const ada = await board(t, await Server.start(t), LAPTOP);
  await ada.move("b2");
  const other = Object.assign(new Guest(), ada, { page: await ada.context.newPage() });
  await other.visit("/#analysis");
  await other.move("a1");
  await other.page.close();
  await ada.press("Join again here");
  await ada.move("c3");
  await ada.reload();
  await ada.seesCell("c3, O, last move");
  await ada.press("Open…", "Open study.sgf");
  await ada.seesCell("a1, O, last move");
});

test("explore --web opens its file for one person, who needs no name", async (t) => {
  const file = join(folder(t), "cup.sgf");
  writeFileSync(file, STUDY);
  const served = await exploreOnTheWeb(t, file, "--port", 0, "--move", "2", "--games", file);
  const ada = await Guest.open(t, served, LAPTOP, served.path);
  await ada.seesCell("h9, White, last move");
  await ada.press("Play i9 as they did");
  await ada.move("a1");
  await ada.reload();
  await ada.seesCell("a1, White, last move");
  await until("a copy of the file", () =>
    ada.evaluate(() => JSON.stringify(localStorage).includes("stored")),
  );

  await served.stop();
  const again = await exploreOnTheWeb(t, "--rules", "gomoku", "--port", served.port);
  await ada.visit(again.path);
  await ada.sees("Analysis · Gomoku");
  await ada.press("Open…", "Open Spring cup");
  await ada.seesCell("a1, White, last move");
  assert.match(await downloaded(ada), /XX\[unknown\].*;B\[ig\];W\[ao\]/);
});
