// Who stood better after each move, as a graph that is also a slider through the game.

import { sideName } from "./board.js";
import { h } from "./dom.js";

/** @import { Review } from "./wire.js" */

/** The reader's own errors, or everyone's for one who did not play. @param {Review} review */
export const errors = ({ verdicts, you }) =>
  verdicts.filter(({ error, side }) => error && (!you || side === you));

/** @param {Review} review @param {number} ply @param {(ply: number) => void} show */
export function graph(review, ply, show) {
  const { rules, moves, verdicts } = review;
  const x = (/** @type {number} */ at) => (100 * at) / Math.max(1, moves.length);
  const y = (/** @type {number} */ score) => 100 * (1 - score);
  const start = verdicts[0]?.score ?? 0.5;
  const points = verdicts.map((verdict) => `L${x(verdict.ply)} ${y(verdict.score)}`).join("");
  const area = `M0 100V${y(start)}${points}V100z`;
  const dots = errors(review)
    .map((verdict) => `M${x(verdict.ply)} ${12 + 0.76 * y(verdict.score)}h0`)
    .join("");
  const score = verdicts.find((verdict) => verdict.ply === ply)?.score;
  const standing =
    score === undefined ? "" : `, ${sideName(rules, "x")} has ${Math.round(100 * score)}%`;
  const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) =>
    show(Number(target.value));
  return h(
    "div.graph",
    h(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" },
      h("rect.judged", { width: x(verdicts.at(-1)?.ply ?? 0), height: 100 }),
      h("path.area", { d: area }),
      h("path.even", { d: "M0 50H100" }),
      h("path.cursor", { d: `M${x(ply)} 0V100` }),
      h("path.errors", { d: dots }),
    ),
    h("input", {
      type: "range",
      min: 0,
      max: moves.length,
      value: ply,
      oninput,
      "aria-label": "Move shown",
      "aria-valuetext": `move ${ply}${standing}`,
    }),
  );
}
