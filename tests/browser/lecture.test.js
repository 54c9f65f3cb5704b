// The page that `inarow tree --format html` writes.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { Guest, PROJECTOR } from "./guest.js";
import { Server } from "./programs.js";

const tree = (...flags) =>
  execFileSync(`${process.env.INAROW_BIN}/inarow`, ["tree", ...flags], { encoding: "utf8" });

const nodesOf = (...flags) =>
  Number(/visited ([\d,]+)/.exec(tree(...flags))[1].replaceAll(",", ""));

async function lecture(t, ...flags) {
  const hall = await Guest.open(t, await Server.start(t), PROJECTOR);
  const body = tree(...flags, "--format", "html");
  await hall.page.route("**/lecture", (route) => route.fulfill({ contentType: "text/html", body }));
  await hall.visit("/lecture");
  return hall;
}

test("a lecture steps by keys, explains a cut-off, and keeps its place", async (t) => {
  const hall = await lecture(t, "--moves", "a1 b2 b1 c1 a3");
  const press = async (key, sign) => {
    await hall.page.keyboard.press(key);
    await hall.sees(sign);
  };
  await press("ArrowRight", "O plays a2. MIN will try its moves, within [-1, +1].");
  await press("c", /cut-off, as .* It skips .* and saves \d+ nodes?\./);
  assert.ok(await hall.fits("#tree .card, #text, nav"));
  const shown = await hall.text();
  await hall.reload();
  assert.equal(await hall.text(), shown);
  await press("ArrowLeft", /So . (rises|falls) to/);
  await press("Home", "The search begins.");
  await press("ArrowDown", "Result: draw, by a2.");
});

test("the nodes that α-β visits and those that it saves are together minimax's", async (t) => {
  for (const flags of [
    ["--moves", "b2"],
    ["--rules", "connect4", "--horizon", "3"],
  ]) {
    const hall = await lecture(t, ...flags);
    await hall.page.keyboard.press("End");
    const [visited, all] = [nodesOf(...flags), nodesOf(...flags, "--algorithm", "minimax")];
    await hall.sees(new RegExp(`nodes visited: ${visited} · saved: ${all - visited}$`));
  }
});
