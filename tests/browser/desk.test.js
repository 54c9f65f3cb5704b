import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Guest, LAPTOP, PHONE, PROJECTOR } from "./guest.js";
import { Server } from "./programs.js";

const organise = async (t, server) =>
  Guest.join(t, server, "olga", LAPTOP, await server.organiserLink());

async function entered(server, names, tournament = 1) {
  const scripts = {};
  for (const name of names) {
    scripts[name] = await server.script(name);
    scripts[name].send("enter", { tournament });
    await scripts[name].hears("tournament");
  }
  return scripts;
}

/** Each of these resigns their next game. */
async function lose(...scripts) {
  for (const script of scripts) {
    await script.hears("started");
    script.send("resign");
    await script.hears("ended");
  }
}

async function downloaded(guest, label) {
  const [file] = await Promise.all([guest.page.waitForEvent("download"), guest.press(label)]);
  return readFileSync(await file.path(), "utf8");
}

/** The width and height of each page that the browser would print, in points. */
async function printed(guest) {
  const pdf = (await guest.page.pdf({ preferCSSPageSize: true })).toString("latin1");
  const boxes = pdf.matchAll(/\/MediaBox \[0 0 (\d+)\S* (\d+)/g);
  return [...boxes].map(([, width, height]) =>
    Number(width) < Number(height) ? `${width}x${height}` : "turned",
  );
}

test("a league waits for its organiser through a restart, and a wrong result is mended", async (t) => {
  const server = await Server.start(t, "--clock", "10m");
  const screen = await Guest.open(t, server, PROJECTOR, "/projector");
  const olga = await organise(t, server);
  await olga.tab("Tournaments");
  await olga.press("New tournament");
  await olga.page.getByLabel("Name", { exact: true }).fill("Winter <b>league");
  await olga.pick("Round robin", "When I say");
  await olga.press("Open for entries");
  await screen.sees("Winter <b>league");
  const ada = await Guest.join(t, server, "ada", PHONE);
  await ada.press("Enter");
  await ada.sees("You are in");
  const first = await entered(server, ["bob", "=cy"]);
  await olga.press("Start", "Start now");
  await lose(first.bob);
  await screen.sees("Round 1 of 3 is over");

  await server.stop("SIGKILL");
  await server.start();
  const bob = await server.script("bob");
  await ada.seesNo("Reconnecting");
  await olga.seesNo("Reconnecting");
  await olga.press("Start round 2", "Leave out: =cy");
  await olga.sees("pairs its 2 players");
  await olga.press("Start now");
  await lose(bob);
  await ada.sees("You won");

  await olga.press("Correct game 2", "bob won");
  await olga.sees("will be a win for bob");
  await olga.reload();
  await olga.press("Correct it");
  await ada.sees("corrected ada v bob: it is a win for bob");
  await ada.press("OK", "Standings");
  await ada.sees("* was corrected");
  await olga.press("End", "End it");
  await ada.sees("=cy won");
  await screen.page.getByRole("list", { name: "Podium" }).getByText("=cy").waitFor();

  assert.match(
    await downloaded(olga, "Table as CSV"),
    /^\ufeffplace,name,.*\n1,'=cy,1,.*\n2,bob,1,/,
  );
  const games = (await downloaded(olga, "Games"))
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  assert.deepEqual(
    games.map(({ corrected }) => corrected),
    [undefined, true],
  );
  await olga.press("Print");
  for (const sheet of ["Standings", "Cross table", "Pairings"]) {
    await olga.pick(sheet);
    assert.deepEqual(await printed(olga), ["594x841"]);
  }
  await olga.page.emulateMedia({ media: "print" });
  assert.match(await olga.text(), /^Winter <b>league\n/);
});

test("a knockout of the best keeps the variant of an unusual board", async (t) => {
  const server = await Server.start(t, "--clock", "10m");
  const host = await server.script("host", { organiser: server.organiserKey });
  host.send("create_tournament", { format: "round_robin", rules: "9,9,5,renju" });
  await host.hears("tournament");
  const { b } = await entered(server, ["a", "b"]);
  host.send("start_tournament", { tournament: 1 });
  await lose(b);

  const olga = await organise(t, server);
  await olga.visit("/#tournament/1");
  await olga.press("Knockout of the best", "Open for entries");
  await olga.control("Start").waitFor();
  host.send("tournaments");
  const { tournaments } = await host.hears("tournaments");
  assert.deepEqual(
    tournaments.map(({ rules }) => rules),
    ["9,9,5,renju", "9,9,5,renju"],
  );
});

test("the room sees a whole final table, and then the knockout of its best", async (t) => {
  const server = await Server.start(t, "--clock", "10m", "--grace", "600");
  const screen = await Guest.open(t, server, PROJECTOR, "/projector");
  const host = await server.script("host", { organiser: server.organiserKey });
  host.send("create_tournament", { format: "round_robin" });
  await host.hears("tournament");
  const all = await entered(server, [..."abcdefghijklmn"]);
  host.send("start_tournament", { tournament: 1 });
  host.send("stop_tournament", { tournament: 1 });
  await lose(...Object.values(all).slice(7));
  await screen.page.getByRole("row", { name: /^8 n 0/ }).waitFor();
  await screen.page.getByRole("row", { name: /^1 a 1/ }).waitFor();
  assert.ok(await screen.fits(".card, tr, .podium"));

  const olga = await organise(t, server);
  await olga.visit("/#sheet/1");
  await olga.pick("Cross table");
  assert.deepEqual(await printed(olga), ["turned"]);
  await olga.press("Back", "Knockout of the best");
  await olga.fill("How many", "3");
  await olga.fill("Pause", "0");
  await olga.press("Open for entries", "Start", "Start now");
  await screen.page.getByRole("region", { name: "Semi-finals" }).getByText("bye").waitFor();
  assert.ok(await screen.fits(".card, .tie, .board"));

  await olga.press("Hold", "Watch", "End game", "Call it off: it counts for nobody");
  await olga.visit("/#tournament/2");
  await olga.press("Correct game 8", "Play it again", "Start the game");
  await all.b.hears("started", '"game":8');
  await lose(all.b);
  await olga.press("Go on");
  await lose(all.b);
  await olga.page
    .getByRole("region", { name: "Final", exact: true })
    .getByText("c", { exact: true })
    .waitFor();
  await olga.press("Players", "Withdraw: a", "Withdraw them");
  await lose({ ...all.a, hears: (type) => all.a.hears(type, '"game":11') });
  await olga.sees("c won");
  await screen.sees("walkover");
  assert.ok(await screen.fits(".card, .tie, .podium"));
});
