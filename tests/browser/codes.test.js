// Codes, by typing and by their links.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Guest, PHONE, SMALL_PHONE } from "./guest.js";
import { Server } from "./programs.js";

const shownCode = (guest) => guest.page.getByRole("dialog").locator(".key").textContent();

test("a name goes to a second device by a typed code, and to a terminal", async (t) => {
  const server = await Server.start(t);
  const ada = await Guest.join(t, server, "ada", SMALL_PHONE);
  const phone = await Guest.open(t, server, PHONE);
  await phone.fill("Your name", "Ada");
  await phone.press("Join");
  await phone.sees("get a code from your other device");

  await ada.press("ada", "Use this name on another device");
  await phone.touch(phone.page.getByText("I have a code"));
  await phone.fill("The code", (await shownCode(ada)).toLowerCase());
  assert.ok(await ada.fits("dialog .qr, dialog .key"));
  await phone.press("Use the code");
  await ada.sees("Your other device is in");
  await phone.reload();
  await phone.control("ada").waitFor();

  await ada.press("Use this name on another device");
  await server.terminal("--code", await shownCode(ada)).sees(/in the lobby, as ada/);
});

test("the organiser gives a lost name back in two taps, and the old device is out", async (t) => {
  const server = await Server.start(t);
  const olga = await Guest.join(t, server, "olga", PHONE, await server.organiserLink());
  const [old, fresh] = [await Guest.join(t, server, "ada"), await Guest.open(t, server, PHONE)];
  await fresh.fill("Your name", "ada");
  await fresh.press("Join");
  await olga.tab("People");
  await olga.press("Give ada back");
  await fresh.visit(`/#code=${await shownCode(olga)}`);
  await fresh.control("ada").waitFor();
  await olga.sees("ada has the name back");
  await old.sees("given your name to another device");
  await old.press("Join again here");
  await old.sees("belongs to someone else");
});

test("a link changes nothing unasked, and a wrong code costs nothing", async (t) => {
  const server = await Server.start(t);
  const ada = await Guest.join(t, server, "ada", PHONE);
  await ada.visit("/#code=0000-0000");
  await ada.press("Use the code");
  await ada.page.getByRole("dialog").getByText("That code is mistyped").waitFor();
  await ada.visit(await server.organiserLink());
  await ada.reload();
  await ada.press("Use the code");
  await ada.sees("You are an organiser, as ada");

  await server.stop("SIGKILL");
  await server.start();
  await ada.reload();
  await ada.press("ada");
  await ada.sees("Open the projector’s page");
  assert.ok(!(await ada.evaluate(() => localStorage.inarow)).includes(server.organiserKey));
});
