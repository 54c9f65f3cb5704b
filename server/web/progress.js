// How the player is getting on: the level that they have reached, and their commonest mistakes.

import { send, update } from "./app.js";
import { h } from "./dom.js";
import { card, empty } from "./widgets.js";
import { capital, counted, rulesName } from "./words.js";

/** @import { Events } from "./wire.js" */

/** @type {Events["progress"]} */
const progress = { rules: "", levels: [], mistakes: [] };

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

export function progressCard() {
  const { rules, levels, mistakes } = progress;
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
    levels.length
      ? [
          h(
            "p",
            h("strong", `Level ${levels.at(-1)}`),
            ` at ${rulesName(rules)}, after ${counted(levels.length, "game")}`,
          ),
          chart(levels),
        ]
      : empty("Play the bot with “Follow my results”, and your level shows here."),
    tally.length
      ? [h("h3", `Your commonest mistakes at ${rulesName(rules)}`), h("ul", tally)]
      : empty("Review a game to see which mistakes you make most."),
  );
}
