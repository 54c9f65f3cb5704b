// The address at which others can join, with its QR code.

import { h } from "./dom.js";

/** The blank modules that a QR code needs around it. */
const QUIET = 4;

/** @type {{ address: string, modules: string[] } | undefined} */
let invitation;

/** A failure leaves the last one standing, and the next welcome asks again. @param {() => void} then */
export async function loadInvitation(then) {
  const query = location.protocol === "https:" ? "?https" : "";
  invitation = await fetch(`/invitation.json${query}`)
    .then((answer) => answer.json())
    .catch(() => invitation);
  then();
}

export const pageAddress = () => invitation?.address;

/** @param {string[]} modules @param {string} what */
export function qrView(modules, what) {
  const runs = modules.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map((run) => `M${run.index} ${y}h${run[0].length}v1H${run.index}z`),
  );
  const side = modules.length + 2 * QUIET;
  const props = {
    viewBox: `${-QUIET} ${-QUIET} ${side} ${side}`,
    role: "img",
    "aria-label": `QR code of ${what}`,
  };
  return h("svg.qr", props, h("path", { d: runs.join("") }));
}

export function invitationView() {
  if (!invitation) return null;
  const { address, modules } = invitation;
  return h(
    "div.invitation",
    qrView(modules, address),
    h("strong.address", address.replace(/^http:\/\/|\/$/g, "")),
  );
}
