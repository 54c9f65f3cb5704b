// What the page does while its link is down, and what it has when the link is back.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Guest, PHONE, play, seatAgainstScript } from "./guest.js";
import { Server } from "./programs.js";

async function join(t, server, path) {
  const ada = await Guest.open(t, server, PHONE, path);
  const link = await ada.controlLink();
  await ada.fill("Your name", "ada");
  await ada.press("Join");
  await ada.page.getByRole("banner").waitFor();
  return { ada, link };
}

test("with the link down no title changes over an old board", async (t) => {
  const { ada, link } = await join(t, await Server.start(t), "/#analysis");
  const title = ada.page.getByRole("heading", { level: 1 });
  await ada.move("b2");
  for (const [screen, shown, rules] of [
    ["analysis", "Best for O", "Tic-tac-toe"],
    ["puzzles", /Rated \d+/, "Gomoku"],
  ]) {
    await ada.visit(`/#${screen}`);
    await ada.sees(shown);
    await link.cut();
    await ada.pick("Renju");
    await ada.sees("There is no connection");
    assert.match(await title.textContent(), new RegExp(rules));
    assert.ok(await ada.page.getByRole("radio", { name: rules }).isChecked());
    await link.mend();
  }
  await ada.visit("/#analysis");
  await ada.seesCell("b2, X, last move");
});

test("a spectator gets the result and the words that came while the link was down", async (t) => {
  const server = await Server.start(t);
  const { ada, link } = await join(t, server);
  const [bob, cy] = [await server.script("bob"), await server.script("cy")];
  bob.send("seek", { opponent: "human", side: "x" });
  cy.send("seek", { opponent: "human" });
  await ada.press("Watch bob v cy");
  await ada.sees("You are watching");
  await link.cut();
  bob.send("chat", { text: "hold on" });
  await cy.hears("chat");
  await link.mend();
  await ada.sees("hold on");

  await link.cut();
  await play([bob, cy], "a1 a2 b1 b2 c1");
  await link.mend();
  await ada.sees("bob won");
  await ada.seesCell("c1, X, last move, winning line");
  assert.equal(await ada.page.getByText("hold on").count(), 1);
});

test("a table that was left on a dead link stays left", async (t) => {
  const server = await Server.start(t);
  const { ada, link } = await join(t, server);
  const bob = await seatAgainstScript(ada, server);
  bob.send("resign");
  await ada.sees("You won");
  await link.cut();
  await ada.press("Lobby");
  bob.send("rematch");
  await link.mend();
  await bob.hears("declined");
  await ada.sees("Pick a game");
});

test("a friend who joins a room while its opener is away waits for them", async (t) => {
  const server = await Server.start(t);
  const { ada, link } = await join(t, server);
  await ada.press("Other game");
  await ada.pick("Open a room");
  await ada.fill("The room’s name", "attic");
  await ada.press("Look for an opponent");
  await ada.sees("Your friend taps");
  await link.cut();
  const bob = await Guest.join(t, server, "bob");
  await bob.press("Other game");
  await bob.pick("Open a room");
  await bob.fill("The room’s name", "Attic");
  await bob.press("Look for an opponent");
  await bob.page.getByRole("alert").getByText("is in use").waitFor();
  await bob.pick("Join a room");
  await bob.fill("The room’s name", "atic");
  await bob.press("Look for an opponent");
  await bob.page.getByRole("alert").getByText("no such room").waitFor();
  await bob.fill("The room’s name", "attic");
  await bob.press("Look for an opponent");
  await bob.sees("Your friend is away");
  await link.mend();
  await ada.page.getByRole("group", { name: "bob" }).waitFor();
  await bob.page.getByRole("group", { name: "ada" }).waitFor();
});

test("a tap on a seek that has gone starts no other game", async (t) => {
  const server = await Server.start(t);
  const { ada, link } = await join(t, server);
  const [bob, cy] = [await server.script("bob"), await server.script("cy")];
  cy.send("seek", { opponent: "human" });
  await ada.control("Play cy").waitFor();
  link.ignores = "games";
  cy.send("cancel");
  await cy.hears("cancelled");
  bob.send("seek", { opponent: "human", clock: "60" });
  await bob.hears("waiting");
  await ada.press("Play cy");
  await ada.sees("no longer waiting");
});

test("one who waits sees the count only on the absent player's turn, and may give more time", async (t) => {
  const server = await Server.start(t, "--grace", "120", "--clock", "10m");
  const ada = await Guest.join(t, server, "ada", PHONE);
  const bob = await seatAgainstScript(ada, server);
  bob.hangUp();
  await ada.sees("away");
  assert.doesNotMatch(await ada.text(), /forfeits/);
  await ada.move("b2");
  await ada.sees(/forfeits in [12]:/);
  await ada.press("Give more time");
  await ada.sees(/forfeits in [56]:/);
  assert.equal(await ada.page.locator(".clock[data-until]").count(), 0);
});

test("one who missed a round is told so, and enters again with one tap", async (t) => {
  const server = await Server.start(t, "--grace", "0.2");
  const olga = await server.script("olga", { organiser: server.organiserKey });
  olga.send("create_tournament", { format: "swiss", rounds: 3, clock: "10m", pause: 600 });
  const { ada, link } = await join(t, server);
  await ada.press("Enter");
  await ada.sees("You are in");
  await link.cut();
  const others = await Promise.all(["bob", "cy", "dee"].map((name) => server.script(name)));
  for (const script of others) {
    script.send("enter", { tournament: 1 });
    await script.hears("tournament");
  }
  olga.send("start_tournament", { tournament: 1 });
  const games = await Promise.all(others.map((script) => script.hears("started")));
  const opponent = others[games.findIndex(({ x, o }) => [x, o].includes("ada"))];
  opponent.send("move", { cell: "b2" });
  await opponent.hears("ended");
  await link.mend();
  await ada.sees("You missed round 1");
  await ada.press("Enter again");
  await ada.seesNo("You missed round 1");
  olga.send("tournament", { tournament: 1 });
  await olga.hears("tournament", '"name":"ada"[^}]*"withdrawn":false[^}]*}.*"over":true');
});
