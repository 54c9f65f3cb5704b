// The ratings under each rule set, and everyone's wins and losses.

import { app, ask, houseRules, link, send, update } from "./app.js";
import { h } from "./dom.js";
import { kept } from "./kept.js";
import { rulesOptions } from "./setup.js";
import { ratingsTable, resultsTable } from "./standings.js";
import { card, chips, empty } from "./widgets.js";

/** @import { Screen } from "./app.js" */
/** @import { Rating, Standing } from "./wire.js" */

/** @type {{ rules?: string, ratings: Rating[], results: Standing[], recounting?: boolean }} */
const shown = kept("ratings", { ratings: [], results: [] });

link.listen({
  ratings: ({ rules, players, recounting }) =>
    update(shown, { rules, ratings: players, recounting }),
  standings: ({ players }) => update(shown, { results: players }),
});

/** @param {string} rules */
const choose = (rules) => ask({ type: "ratings", rules });

/** @type {Screen} */
export const ratingsScreen = {
  load() {
    send({ type: "ratings", rules: shown.rules ?? houseRules() });
    send({ type: "top" });
  },
  view: () =>
    h(
      "div.columns",
      card(
        "Ratings",
        chips("Game", rulesOptions(), shown.rules ?? houseRules(), choose),
        shown.ratings.length
          ? [
              ratingsTable(shown.ratings, app.me?.name),
              h("small", "A rating with ? rests on few games."),
              shown.recounting && h("small", "A correction has yet to reach some of them."),
            ]
          : empty("Nobody has a rating yet. Play a person with a clock to get one."),
      ),
      card(
        "All games",
        shown.results.length
          ? resultsTable(shown.results, app.me?.name)
          : empty("No game has been finished yet."),
      ),
    ),
};
