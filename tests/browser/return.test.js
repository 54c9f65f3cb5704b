import assert from "node:assert/strict";
import { test } from "node:test";
import { Guest, PHONE, play, seatAgainstScript } from "./guest.js";
import { tapInto } from "./link.js";
import { Server } from "./programs.js";

test("both browsers are back in their seats after SIGTERM and a restart", async (t) => {
  const server = await Server.start(t);
  const ada = await Guest.join(t, server, "ada", PHONE);
  const bob = await Guest.join(t, server, "bob");
  await ada.press("Other game");
  await ada.pick("X, first");
  await ada.press("Look for an opponent");
  await bob.press("Play ada");
  await play([ada, bob], "a1 b2 c3");
  await server.stop("SIGTERM");
  await ada.sees("Your seat is kept");
  await server.start();
  for (const guest of [ada, bob]) await guest.seesNo("Reconnecting");
  await play([bob, ada], "b1 b3");
  await bob.seesCell("a1, X");
});

test("after a restart the clock of a player who is not back stands still", async (t) => {
  const server = await Server.start(t, "--clock", "10m");
  const ada = await Guest.join(t, server, "ada", PHONE);
  await play([ada, await seatAgainstScript(ada, server)], "a1 b2 c3");
  const runningClocks = ada.page.locator(".clock[data-until]");
  await runningClocks.waitFor();
  await server.stop("SIGKILL");
  await server.start();
  await ada.sees("forfeits in");
  assert.equal(await runningClocks.count(), 0);
});

test("a link that falls silent is noticed and made anew", async (t) => {
  const server = await Server.start(t);
  const ada = await Guest.open(t, server, PHONE);
  let links = 0;
  let isCut = false;
  await tapInto(ada.page, (near) => {
    const isFirst = ++links === 1;
    const far = near.connectToServer();
    far.onMessage((message) => (isFirst && isCut) || near.send(message));
    far.onClose(() => {});
  });
  await ada.page.clock.install();
  await ada.reload();
  await ada.fill("Your name", "ada");
  await ada.press("Join");
  const bob = await seatAgainstScript(ada, server);
  await ada.move("a1");
  isCut = true;
  bob.send("move", { cell: "b2" });
  await bob.hears("moved", "b2");
  await ada.page.clock.runFor(13_000);
  await ada.seesCell("b2, O, last move");
  assert.equal(links, 2);
});

test("a closed tab comes back to its seat, or to the result that it missed", async (t) => {
  const server = await Server.start(t);
  const ada = await Guest.join(t, server, "ada", PHONE);
  const bob = await seatAgainstScript(ada, server);
  await play([ada, bob], "a1 b2");
  await ada.visit("about:blank");
  await bob.hears("away");
  await ada.visit("/");
  await ada.move("c3");

  await ada.visit("about:blank");
  await bob.hears("away");
  bob.send("resign");
  await bob.hears("ended");
  await ada.visit("/");
  await ada.sees("You won");
});

test("a second tab takes the seat, and the first does not fight for it", async (t) => {
  const server = await Server.start(t);
  const ada = await Guest.join(t, server, "ada");
  const bob = await seatAgainstScript(ada, server);
  const first = ada.page;
  ada.page = await ada.context.newPage();
  await ada.visit("/");
  await first.getByText("your seat has moved there").waitFor();
  await play([ada, bob], "a1 b2");
  bob.hangUp();
  await ada.move("c3");
  await ada.sees("forfeits in");
});

test("a seek outlives a restart", async (t) => {
  const server = await Server.start(t, "--bot-after", "600");
  const ada = await Guest.join(t, server, "ada", PHONE);
  await ada.press("Play");
  await ada.sees("the bot plays you in");
  await server.stop("SIGKILL");
  await server.start();
  const bob = await server.script("bob");
  bob.send("seek", { side: "o" });
  await ada.sees("Your move");
});
