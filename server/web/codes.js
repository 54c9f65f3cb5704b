// Codes: asking for one and showing it, and taking one from a link.

import { ask, link, notify } from "./app.js";
import { closeDialog, dialog } from "./dialog.js";
import { h } from "./dom.js";
import { codeForm, entry, useCode } from "./entry.js";
import { pageAddress, qrView } from "./invitation.js";
import { after, countdown } from "./time.js";
import { typed } from "./typed.js";
import { empty } from "./widgets.js";

/** @import { CodeUse, Events } from "./wire.js" */

const openGiven = dialog("code", (/** @type {Events["code"] & { until: number }} */ given) => {
  const { what, code, name, modules, until } = given;
  const [title, effect] = {
    device: ["Add a device", `The device that uses this plays as ${name} too.`],
    recovery: [
      `Give ${name} back`,
      "Show this to the name’s owner alone. It shuts their old devices out.",
    ],
    organiser: ["Add an organiser", "Whoever uses this organises, until they are sent away."],
  }[what];
  return {
    title,
    body: h(
      "div.invitation",
      empty(`${effect} Scan it, or type it under “I have a code”.`),
      qrView(modules, "the code"),
      h("strong.address.key", code),
      h("small", "It works once, for another ", countdown(until), "."),
    ),
  };
});

/** @param {CodeUse} what @param {string} [name] Whose name is to be given back. */
export const askCode = (what, name) =>
  ask(
    { type: "code", what, name, page: pageAddress() },
    { code: (given) => openGiven({ ...given, until: after(given.left_ms) }) },
  );

export const openCodeForm = dialog("use a code", () => ({
  title: "I have a code",
  body: codeForm(),
}));

/** Takes a code, or any other secret, out of the address, where the history would keep it. */
export function takeCode() {
  if (!location.hash.includes("=")) return;
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  history.replaceState(null, "", location.pathname);
  if (!code) return notify("That link no longer works. The server gives a code in its place.");
  typed.code = code;
  // Somebody else's link must not change a player's name unasked.
  if (entry.step === "joining") openCodeForm(undefined);
  else useCode(code);
}

link.listen({
  code_used({ what, name }) {
    closeDialog();
    const outcomes = {
      device: "Your other device is in.",
      recovery: `${name} has the name back.`,
      organiser: `${name} now organises too.`,
    };
    notify(outcomes[what]);
  },
});
