// How the player is getting on: the level that they have reached, and their commonest mistakes.

import { send, update } from "./app.js";
import { sideName } from "./board.js";
import { h } from "./dom.js";
import { card, empty } from "./widgets.js";
import { capital, rulesName } from "./words.js";

/** @import { Events } from "./wire.js" */

/** @type {Events["progress"]} */
const progress = { rules: "", levels: [], mistakes: [], reached: [] };

/** @param {string} [rules] The house's, if absent. */
export function askProgress(rules) {
  send({ type: "progress", rules }, { progress: (event) => update(progress, event) });
}

/** @param {number[]} levels */
function chart(levels) {
  const steps = levels.map((level, index) => `V${5 - level}H${index + 1}`).join("");
  const label = `Levels played, oldest first: ${levels.join(", ")}`;
  const props = {
    viewBox: `0 0 ${levels.length} 4`,
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": label,
  };
  return h("svg.levels", props, h("path", { d: `M0 ${5 - levels[0]}${steps}` }));
}

/** @param {string} rules */
function reachedLine(rules) {
  const levels = progress.reached
    .filter((each) => each.rules === rules)
    .map(
      ({ level, side }) =>
        `level ${level} ${side ? `as ${sideName(rules, side)}` : "from an opening"}`,
    );
  return h("p", { key: rules }, h("strong", `${rulesName(rules)}: `), levels.join(", "));
}

export function progressCard() {
  const { rules, levels, mistakes, reached } = progress;
  const [latest, ...others] = [...new Set(reached.map((each) => each.rules))].map(reachedLine);
  const tally = mistakes.map(({ name, count }) =>
    h(
      "li.tally",
      capital(name),
      h("progress", { max: mistakes[0].count, value: count, "aria-hidden": "true" }),
      h("strong", count),
    ),
  );
  return card(
    "Your progress",
    latest
      ? [latest, levels.length > 1 && chart(levels), others]
      : empty("Play the bot with “Follow my results”, and your level shows here."),
    tally.length
      ? [h("h3", `Your commonest mistakes at ${rulesName(rules)}`), h("ul", tally)]
      : empty("Review a game to see which mistakes you make most."),
  );
}
