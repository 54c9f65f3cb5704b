import assert from "node:assert/strict";
import { test } from "node:test";
import { Guest, LAPTOP, PHONE, PROJECTOR, play, seatAgainstScript } from "./guest.js";
import { Server } from "./programs.js";

const organise = async (t, server) =>
  Guest.join(t, server, "olga", LAPTOP, await server.organiserLink());

test("the organiser runs a tournament from the page, and the projector follows it", async (t) => {
  const server = await Server.start(t);
  const screen = await Guest.open(t, server, PROJECTOR, "/projector");
  await screen.page
    .getByRole("img", { name: `QR code of http://club.local:${server.port}/` })
    .waitFor();
  const olga = await organise(t, server);
  assert.ok(!olga.page.url().includes("code"));
  await olga.tab("Tournaments");
  await olga.press("New tournament");
  await olga.fill("Rounds", "2");
  await olga.fill("Pause", "0");
  await olga.press("Open for entries");
  await olga.sees("Nobody has entered yet");

  const ada = await Guest.join(t, server, "ada", PHONE);
  await ada.press("Enter");
  await ada.sees("You are in");
  assert.equal(await ada.control("Start").count(), 0);
  const scripts = await Promise.all(["bob", "cy", "dee"].map((name) => server.script(name)));
  for (const script of scripts) script.send("enter", { tournament: 1 });
  await olga.page.getByRole("row").nth(4).waitFor();
  await olga.press("Start", "Start now");

  for (const round of [1, 2]) {
    const games = await Promise.all(scripts.map((script) => script.hears("started")));
    await screen.page.getByRole("heading", { name: `Round ${round}` }).waitFor();
    const hers = games.findIndex(({ x, o }) => [x, o].includes("ada"));
    const opponent = scripts[hers];
    await ada.page.getByRole("group", { name: games[hers][games[hers].you] }).waitFor();
    const [movers, opening, rest] =
      games[hers].x === "ada"
        ? [[ada, opponent], "a1 a2", "b1 b2 c1"]
        : [[opponent, ada], "a2 a1", "b2 b1 c3 c1"];
    await play(movers, opening);
    await screen.page.getByRole("img", { name: "Board after move 2" }).waitFor();
    assert.ok(await screen.fits(".board, .qr, .card"));
    await play(movers, rest);
    await ada.sees("You won");
    scripts.find((script) => script !== opponent).send("resign");
  }

  await ada.press("Standings");
  await ada.sees("ada won");
  await ada.page.getByRole("row", { name: /^1 ada 2 1 v\d 1 v\d/ }).waitFor();
  await screen.page.getByRole("row", { name: /^1 ada 2/ }).waitFor();
  const shown = (await screen.page.content()) + server.log;
  const { key, token } = await ada.evaluate(() => JSON.parse(localStorage.inarow));
  for (const secret of [server.organiserKey, key, token]) assert.ok(!shown.includes(secret));
});

test("a guest at a board hears of a new tournament", async (t) => {
  const server = await Server.start(t, "--clock", "10m");
  const ada = await Guest.join(t, server, "ada", PHONE);
  await play([ada, await seatAgainstScript(ada, server)], "a1 b2");
  const olga = await server.script("olga", { organiser: server.organiserKey });
  olga.send("create_tournament", { format: "swiss" });
  await ada.sees("is open for entries");
});

test("a round robin calls its players from other games, and the room sees who won", async (t) => {
  const server = await Server.start(t, "--clock", "10m", "--grace", "600");
  const screen = await Guest.open(t, server, PROJECTOR, "/projector");
  await screen.page.getByRole("main").getByText("Scan to play").waitFor();
  const olga = await server.script("olga", { organiser: server.organiserKey });
  olga.send("create_tournament", { format: "round_robin" });
  const [ada, bob] = [
    await Guest.join(t, server, "ada", PHONE),
    await Guest.join(t, server, "bob"),
  ];
  for (const guest of [ada, bob]) {
    await guest.press("Enter");
    await guest.sees("You are in");
    await guest.tab("Play");
  }
  await ada.press("Play the bot", "Start");
  await ada.sees("level 2");
  await seatAgainstScript(bob, server, {}, "cy");

  olga.send("start_tournament", { tournament: 1 });
  await bob.press("Resign and go");
  await ada.page.getByRole("group", { name: "bob" }).waitFor();
  await bob.page.getByRole("group", { name: "ada" }).waitFor();
  const lastLook = screen.page
    .getByRole("figure")
    .filter({ has: screen.page.locator(".board-won") });
  await Promise.all([
    play([ada, bob], "a1 a2 b1 b2 c1"),
    lastLook.filter({ hasText: /adaWon/ }).waitFor(),
  ]);
  await bob.press("Standings");
  await bob.sees("ada won");
});

test("an arena pairs a guest again and again until the organiser ends it", async (t) => {
  const server = await Server.start(t);
  const olga = await organise(t, server);
  await olga.tab("Tournaments");
  await olga.press("New tournament");
  await olga.pick("Arena");
  await olga.fill("Pause", "0");
  await olga.press("Open for entries", "Start", "Start now");
  const [ada, bob] = [await Guest.join(t, server, "ada", PHONE), await server.script("bob")];
  await ada.press("Enter");
  bob.send("enter", { tournament: 1 });
  await bob.hears("started");
  bob.send("resign");
  await bob.hears("started");
  await olga.page.getByRole("row", { name: "1 ada 1 1-0-0" }).waitFor();
  await olga.press("End", "End it", "Watch", "End game", "ada wins");
  await ada.press("Standings");
  await ada.page.getByRole("row", { name: "1 ada 2 2-0-0" }).waitFor();
  await ada.sees("Finished");
});

test("names and chat stay text, wherever they are shown", async (t) => {
  const server = await Server.start(t);
  const name = "<b id=bold>eve";
  const text = '<img id=bold src="/nothing">';
  const screen = await Guest.open(t, server, PROJECTOR, "/projector");
  const ada = await Guest.join(t, server, "ada");
  const eve = await seatAgainstScript(ada, server, {}, name);
  eve.send("chat", { text });
  await ada.sees(text);
  await screen.sees(name);
  eve.send("resign");
  await ada.press("Lobby");
  eve.send("chat", { text, lobby: true });
  await ada.sees(text);
  for (const guest of [ada, screen]) assert.equal(await guest.page.locator("#bold").count(), 0);
});

test("neither an older tab nor a mistyped code costs a browser its name", async (t) => {
  const ada = await Guest.open(t, await Server.start(t));
  const [older, newer] = [ada.page, await ada.context.newPage()];
  await newer.goto("/");
  for (const page of [newer, older]) {
    ada.page = page;
    await page.getByLabel("Your name").fill("ada");
    await ada.press("Join");
    await ada.sees("Pick a game");
  }
  await ada.press("ada", "Change name");
  await ada.touch(older.getByText("I have a code"));
  await ada.fill("The code", "0000-0000");
  await ada.press("Use the code");
  await ada.sees("That code is mistyped");
  await older.reload();
  await ada.press("Go back as ada");
  await ada.sees("You play as");
});

test("the organiser closes the server to new names, and members still come", async (t) => {
  const server = await Server.start(t);
  const [olga, ada] = [await organise(t, server), await Guest.join(t, server, "ada")];
  await olga.press("olga");
  await olga.pick("Keep out");
  await olga.page.getByRole("radio", { name: "Keep out", checked: true }).waitFor();
  await ada.reload();
  await ada.sees("Pick a game");
  const bob = await Guest.open(t, server, PHONE);
  await bob.fill("Your name", "bob");
  await bob.press("Join");
  await bob.sees("new names");
  await olga.pick("Let in");
  await olga.page.getByRole("radio", { name: "Let in", checked: true }).waitFor();
  await bob.press("Join");
  await bob.sees("Pick a game");
});

test("a guest silences someone, and the organiser keeps order", async (t) => {
  const server = await Server.start(t);
  const olga = await organise(t, server);
  const ada = await Guest.join(t, server, "ada");
  const [bob, cy] = [await server.script("bob"), await server.script("cy")];
  bob.send("chat", { text: "noise" });
  await ada.sees("noise");
  await ada.press("More about bob", "Silence them for me");
  await ada.seesNo("noise");

  await olga.press("More about bob", "Mute for everyone");
  await olga.sees("muted");
  bob.send("chat", { text: "more noise" });
  await bob.hears("error");

  bob.send("seek", { opponent: "human", side: "x" });
  cy.send("seek", { opponent: "human" });
  await olga.press("Watch bob v cy");
  await olga.sees("You are watching");
  bob.send("move", { cell: "b2" });
  await olga.seesCell("b2, X, last move");
  await olga.press("End game", "cy wins");
  assert.equal((await cy.hears("ended")).result, "o");

  await olga.press("Lobby", "More about ada", "Send away and keep out", "Keep them out");
  await ada.press("Join again here");
  await ada.sees("keeps you out");
  await olga.press("olga");
  await olga.page.getByPlaceholder("Name").fill("ada");
  await olga.press("Let back in");
  await olga.sees("ada may come in");
  await ada.press("Join again here");
  await ada.sees("Pick a game");
});
