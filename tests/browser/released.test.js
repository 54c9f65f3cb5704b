import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Guest } from "./guest.js";
import { Server } from "./programs.js";

const FILES = join(import.meta.dirname, "../tests/released/files/f7d99a1");

test("what the released page kept gives back its name, seat, powers and settings", async (t) => {
  const kept = readFileSync(join(FILES, "browser.json"), "utf8");
  const server = await Server.startOn(t, join(FILES, "server.db"), JSON.parse(kept).organiser);
  const eve = await Guest.open(t, server);
  await eve.evaluate((item) => localStorage.setItem("inarow", item), kept);
  await eve.reload();

  await eve.seesCell("a3, O, last move");
  await eve.move("a1");
  await eve.visit("/#settings");
  await eve.sees("You play as eve.");
  await eve.sees("Open the projector’s page");
  await eve.control("Hear again").waitFor();
  assert.ok(await eve.page.getByRole("radio", { name: "Off" }).isChecked());
  await eve.visit("/#learn");
  await eve.press("Play the bot");
  assert.equal(await eve.page.getByRole("slider").inputValue(), "4");
});
