import assert from "node:assert/strict";
import { test } from "node:test";
import { Guest, PHONE, play, seatAgainstScript } from "./guest.js";
import { Server } from "./programs.js";

test("a friend joins a room by its name, and gets the game that it was opened with", async (t) => {
  const server = await Server.start(t);
  const [ada, bob] = [
    await Guest.join(t, server, "ada", PHONE),
    await Guest.join(t, server, "bob"),
  ];
  for (const [guest, room, choices] of [
    [ada, "attic", ["Open a room", "Caro"]],
    [bob, "Attic ", ["Join a room"]],
  ]) {
    await guest.press("Other game");
    await guest.pick(...choices);
    await guest.fill("The room’s name", room);
    await guest.press("Look for an opponent");
  }
  await bob.page.getByRole("heading", { name: "Caro" }).waitFor();
  await ada.page.getByRole("group", { name: "bob" }).waitFor();
});

test("a seek stays in sight beside a challenge, and after it", async (t) => {
  const server = await Server.start(t, "--bot-after", "0.1");
  const [ada, bob] = [await Guest.join(t, server, "ada"), await server.script("bob")];
  await ada.press("Other game", "Look for an opponent", "Challenge bob", "Send the challenge");
  await ada.sees("Waiting for bob to answer");
  bob.send("decline", { from: "ada" });
  await ada.seesNo("Waiting for bob to answer");
  await ada.sees("Looking for an opponent");
  await ada.press("Cancel", "Play");
  await ada.sees("level 2");
});

test("a browser plays the terminal", async (t) => {
  const server = await Server.start(t);
  const ada = await Guest.join(t, server, "ada", PHONE);
  const bob = server.terminal("--name", "bob", "--side", "o");
  await ada.press("Play bob");
  for (const [hers, his] of [
    ["a1", "a2"],
    ["b1", "b2"],
    ["a3", "c2"],
  ]) {
    await ada.move(hers);
    await bob.sees(new RegExp(hers));
    bob.type(his);
  }
  await ada.sees("bob won");
  await bob.sees(/You w[oi]n/i);
});

test("a draw, a takeback, a resignation and an abort", async (t) => {
  const server = await Server.start(t);
  const ada = await Guest.join(t, server, "ada", PHONE);
  const bob = await seatAgainstScript(ada, server);
  await play([ada, bob], "a1 b2 c3");
  await ada.press("Takeback");
  await bob.hears("offered", "undo");
  bob.send("undo");
  await ada.seesCell("c3");
  bob.send("draw");
  await ada.sees("bob offers a draw");
  await ada.press("Accept");
  assert.equal((await bob.hears("ended")).result, "draw");

  bob.send("rematch");
  await ada.press("Accept rematch", "Resign", "Play on");
  await play([bob, ada], "a1 b2");
  await ada.press("Resign", "Yes, resign");
  await ada.sees("You resigned");

  bob.send("rematch");
  await ada.press("Accept rematch", "Abort");
  await bob.hears("aborted");
  await ada.sees("counts for nobody");
});

test("on a phone the board and both clocks fit, and small cells take two taps", async (t) => {
  const server = await Server.start(t);
  const ada = await Guest.join(t, server, "a name of the full width", PHONE);
  for (const [rules, taps] of [
    ["3,3,3", 1],
    ["7,6,4", 1],
    ["3,20,3", 2],
    ["20,20,5", 2],
  ]) {
    const bob = await seatAgainstScript(
      ada,
      server,
      { rules, clock: "90m" },
      `bob${rules.length}${taps}`,
    );
    await ada.touch(ada.cell("b2"));
    if (taps === 2) {
      await ada.touch(ada.cell("c3"));
      await ada.seesCell("c3, tap again to play");
      await ada.touch(ada.cell("c3"));
    }
    assert.equal((await bob.hears("moved")).cell, taps === 2 ? "c3" : "b2");
    for (const viewport of [{ width: 640, height: 360 }, PHONE.viewport]) {
      await ada.page.setViewportSize(viewport);
      assert.ok(await ada.fits(".board, .clock, .prompt"), `${rules} at ${viewport.width}`);
    }
    bob.send("resign");
    await ada.press("Lobby");
  }
});

test("renju marks a forbidden cell and says why it is", async (t) => {
  const server = await Server.start(t);
  const ada = await Guest.join(t, server, "ada", PHONE);
  const bob = await seatAgainstScript(ada, server, { rules: "renju" });
  await play([ada, bob], "f8 a1 g8 a3 h7 a5 h6 a7");
  await ada.seesCell("h8, forbidden");
  await ada.touch(ada.cell("h8"));
  await ada.sees(/h8 makes two open threes/i);
  const top = async (cell) => (await ada.cell(cell).boundingBox()).y;
  assert.ok((await top("a1")) > (await top("a15")), "row 1 is at the bottom");
});

test("swap2 is guided, and outlives a reload", async (t) => {
  const server = await Server.start(t, "--rules", "standard", "--swap2");
  const ada = await Guest.join(t, server, "ada", PHONE);
  const bob = await Guest.join(t, server, "bob");
  await ada.tab("People");
  await ada.press("Challenge bob");
  await ada.pick("I open");
  await ada.press("Send the challenge");
  await bob.press("Accept");
  await ada.sees("place stone 1 of 3, for Black");
  await play([ada], "h8 i9 j7");
  await bob.press("Add two");
  await bob.reload();
  await bob.sees("place stone 1 of 2, for White");
  await play([bob], "g7 k10");
  await ada.press("Play White");
  await ada.move("i8");
  await bob.seesCell("i8, White, last move");
  await bob.sees("Your move");
});

test("a whole game by keyboard", async (t) => {
  const server = await Server.start(t);
  const bob = await server.script("bob");
  bob.send("seek", { opponent: "human", side: "o" });
  const ada = await Guest.open(t, server);
  const { keyboard } = ada.page;
  const tabTo = async (locator) => {
    await locator.waitFor();
    for (
      let presses = 0;
      !(await locator.evaluate((it) => it === document.activeElement));
      presses++
    ) {
      assert.ok(presses < 20, "Tab never reaches it");
      await keyboard.press("Tab");
    }
  };
  await tabTo(ada.page.getByLabel("Your name"));
  await keyboard.type("ada\n");
  await tabTo(ada.control("Play bob"));
  await keyboard.press("Enter");
  await tabTo(ada.cell("b2"));
  for (const [keys, reply] of [[[], "a1"], [["ArrowUp"], "a2"], [["ArrowDown", "ArrowDown"]]]) {
    for (const key of [...keys, "Enter"]) await keyboard.press(key);
    await bob.hears("moved", '"side":"x"');
    if (!reply) break;
    bob.send("move", { cell: reply });
    await ada.page
      .getByRole("status")
      .filter({ hasText: `O played ${reply}. Your move` })
      .waitFor();
  }
  await ada.sees("You won");
});
