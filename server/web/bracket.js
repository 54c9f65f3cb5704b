// A knockout's bracket, and any tournament's podium, for the page and the projector.

import { h } from "./dom.js";
import { counted, halves, roundName } from "./words.js";

/** @import { Tie, Tournament } from "./wire.js" */

/** A part of a large bracket has this many rounds, and ends in one tie. */
const PART_ROUNDS = 4;
const PART_TIES = 2 ** (PART_ROUNDS - 1);
const NAMES_ON_A_STEP = 3;

/** @type {Record<string, string>} */
const WAYS = { walkover: "walkover", seed: "higher seed", earlier_result: "before a correction" };

/** @param {Tournament} tournament @param {Tie} tie @param {string} [me] */
function tieBox({ players, round }, tie, me) {
  const hasBegun = tie.round <= round && tie.by !== "bye";
  const side = (/** @type {"upper" | "lower"} */ which) => {
    const player = players[tie[which] ?? -1];
    if (!player) return h("div.side.empty", h("span.seed"), tie.by === "bye" ? "bye" : "…");
    const fate = tie.winner !== undefined && (tie.winner === tie[which] ? "through" : "out");
    return h(
      "div.side",
      { class: [fate, player.name === me && "mine"].filter(Boolean).join(" ") },
      h("span.seed", player.seed),
      h("span.grow", h("bdi", player.name), fate === "through" && h("span.unseen", " wins")),
      hasBegun && h("span", halves(tie[`${which}_points`])),
    );
  };
  const way = WAYS[tie.by ?? ""];
  return h("li", h("div.tie", side("upper"), side("lower"), way && h("span.way", way)));
}

/**
 * @param {Tournament} tournament
 * @param {{ me?: string, from?: number, part?: number }} options With a part, only that one is drawn.
 */
export function bracketView(tournament, { me, from = 1, part }) {
  const last = Math.min(
    tournament.ties.at(-1)?.round ?? 0,
    part === undefined ? Infinity : from + PART_ROUNDS - 1,
  );
  const column = (/** @type {number} */ round) => {
    const [all, each] = [
      tournament.ties.filter((tie) => tie.round === round),
      PART_TIES >> (round - from),
    ];
    const ties = part === undefined ? all : all.slice(part * each, (part + 1) * each);
    const title = roundName(tournament, round);
    return h(
      "section",
      { "aria-label": title },
      h("h3", title),
      h(
        "ul",
        ties.map((tie) => tieBox(tournament, tie, me)),
      ),
    );
  };
  const rounds = Array.from({ length: last - from + 1 }, (_, index) => column(from + index));
  return h("div.scroll", { tabindex: 0 }, h("div.bracket", rounds));
}

/** The parts in which a screen or a sheet shows the bracket from a round on. @param {Tournament} tournament @param {number} round */
export function bracketParts({ ties, rounds = 0 }, round) {
  const from = Math.max(1, Math.min(round, rounds - PART_ROUNDS + 1));
  const count = Math.ceil(ties.filter((tie) => tie.round === from).length / PART_TIES);
  return Array.from({ length: count }, (_, part) => ({ from, part }));
}

/** Every part of the whole bracket. @param {Tournament} tournament */
export const allBracketParts = (tournament) => [
  ...bracketParts(tournament, 1),
  ...((tournament.rounds ?? 0) > PART_ROUNDS ? bracketParts(tournament, PART_ROUNDS + 1) : []),
];

/** @param {Tournament} tournament */
export function podium({ players, winners, format }) {
  const step = (/** @type {number} */ place) => {
    const those = players.filter((player) => player.place === place);
    const unnamed = those.length - NAMES_ON_A_STEP;
    return (
      those.length > 0 &&
      h(
        "li",
        { class: `place-${place}` },
        those.slice(0, NAMES_ON_A_STEP).map(({ name }) => h("strong", h("bdi", name))),
        unnamed > 0 && h("small", `and ${counted(unnamed, "other")}`),
        h(
          "div.step",
          h("b", place),
          format !== "knockout" &&
            h("span", `${halves(those[0].points)} ${those[0].points > 1 ? "points" : "point"}`),
        ),
      )
    );
  };
  return winners.length > 0 && h("ul.podium", { "aria-label": "Podium" }, [1, 2, 3].map(step));
}
