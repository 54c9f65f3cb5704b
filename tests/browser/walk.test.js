// Two guests take the same walk through every screen, each on a server of their own. One taps
// everything twice and reloads after each step, and must see what the other sees all the way.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Guest, PHONE, SMALL_PHONE } from "./guest.js";
import { tapInto } from "./link.js";
import { PATIENCE_MS, Server } from "./programs.js";
import { until, within } from "./until.js";
import { CHAPTERS } from "./walk.js";

const SEED = Number(process.env.WALK_SEED ?? 1);

/** Picks from lists, by the Park-Miller generator. */
function picker(seed) {
  let state = (seed * 1_000_003) % 2_147_483_647;
  return (list) => {
    state = (state * 48_271) % 2_147_483_647;
    return list[Math.floor((state / 2_147_483_647) * list.length)];
  };
}

/** The page asks for any puzzle. Here the nth that it asks for is the same on both servers. */
function seedPuzzles(page) {
  let seed = SEED;
  return tapInto(page, (near) => {
    const far = near.connectToServer();
    near.onMessage((text) => {
      const request = JSON.parse(text);
      const isNew = request.type === "puzzle" && !request.resume;
      far.send(isNew ? JSON.stringify({ ...request, seed: ++seed }) : text);
    });
  });
}

async function arrive(t, device) {
  const server = await Server.start(t, "--grace", "600", "--bot-after", "600");
  const ada = await Guest.open(t, server, device, await server.organiserLink());
  await seedPuzzles(ada.page);
  await ada.reload();
  // A tap that is meant to come again, or that confirms the one before, is made once.
  const steady = Object.assign(new Guest(), ada);
  return { server, ada, steady, bob: await server.script("bob"), cy: await server.script("cy") };
}

/** All that a screen reader would find, but for the times, the port, a code and a passing notice. */
async function screen({ ada }) {
  await ada.evaluate(() => document.querySelector(".notice")?.click());
  const all = await ada.page.locator("body").ariaSnapshot();
  return `${new URL(ada.page.url()).hash}\n${all.replace(/\d*(:\d+)+(\.\d)?|\b[\dA-Z]{4}-[\dA-Z]{4}\b/g, "#")}`;
}

/** A reloaded page shows its seek or challenge at once, but nobody can answer until it is sent again. */
function hasAskedAgain({ ada }) {
  return ada.evaluate(async () => {
    const { link } = await import("/app.js");
    // A guest who has not joined yet has no socket.
    return !link.socket || (link.up && link.askers.size === 0);
  });
}

/** What the server has kept of the evening. */
async function outcome({ server }) {
  const reader = await server.script("reader");
  const answers = [];
  for (const [request, answer] of [
    ["top", "standings"],
    ["ratings", "ratings"],
    ["tournaments", "tournaments"],
    ["list", "games"],
  ]) {
    reader.send(request);
    answers.push(await reader.hears(answer));
  }
  return answers;
}

test(`doubled taps and reloads change nothing (seed ${SEED})`, async (t) => {
  const pick = picker(SEED);
  const device = pick([PHONE, SMALL_PHONE]);
  const [plain, rough] = [await arrive(t, device), await arrive(t, device)];
  rough.ada.touch = (locator) => rough.steady.touchTwice(locator);

  const agree = async () => {
    let screens;
    await within(PATIENCE_MS, async () => {
      screens = await Promise.all([rough, plain].map(screen));
      return screens[0] === screens[1];
    });
    assert.equal(screens[0], screens[1]);
  };

  /** Acts in both worlds, and waits for a text, a cell's description, or whatever a function does. */
  const step = async (act, sign) => {
    const shows = (world) => {
      if (typeof sign === "function") return sign(world);
      return /^[a-o]\d+(,|$)/.test(sign) ? world.ada.seesCell(sign) : world.ada.sees(sign);
    };
    try {
      await Promise.all(
        [plain, rough].map(async (world) => {
          await (typeof act === "string" ? world.ada.press(act) : act(world));
          await shows(world);
        }),
      );
      await agree();
      await rough.ada.reload();
      await agree();
      await until("answers to the reloaded page", () => hasAskedAgain(rough));
    } catch (cause) {
      throw new Error(`the step "${act}" went wrong`, { cause });
    }
  };

  await step(({ ada }) => ada.fill("Your name", "ada"), "No sign-up");
  await step("Join", "Pick a game");
  for (let left = CHAPTERS; left.length > 0; ) {
    const chapter = pick(left);
    left = left.filter((other) => other !== chapter);
    await chapter(step, pick);
    await step(({ ada }) => ada.tab("Play"), "Pick a game");
  }
  assert.deepEqual(await outcome(rough), await outcome(plain));
});
