// Draws, takebacks and rematches: making an offer, and answering one.

import { ask, update } from "./app.js";
import { isMyTurn, without } from "./game.js";
import { button } from "./widgets.js";

/** @import { TableGame } from "./game.js" */
/** @import { Prompt } from "./stage.js" */
/** @import { Offer } from "./wire.js" */

/** Makes an offer, or accepts one. @param {TableGame} game @param {Offer} what */
export const offer = (game, what) => () => {
  const forget = () => update(game, { offered: without(game.offered, what) });
  const done = () => {
    forget();
    game.asked = [...without(game.asked, what), what];
  };
  ask({ type: what }, { done, error: forget });
};

/** @param {TableGame} game @param {Offer} what */
export const decline = (game, what) => () => {
  const forget = () => update(game, { offered: without(game.offered, what) });
  ask({ type: "decline_offer", what }, { granted: forget, error: forget });
};

/** @param {TableGame} game @param {Offer} what @param {string} opponent @returns {Prompt} */
export const offerPrompt = (game, what, opponent) => ({
  title: `${opponent} ${what === "draw" ? "offers a draw" : "asks for a takeback"}.`,
  text: isMyTurn() && "It is your move.",
  mood: "turn",
  // The keys make one offer's buttons new ones in place of another's.
  actions: [
    button("Accept", offer(game, what), { class: "primary", key: `accept ${what}` }),
    button("Play on", decline(game, what), { key: `decline ${what}` }),
  ],
});

/** @param {TableGame} game */
export function askedText({ asked }) {
  const deeds = asked.map((what) => (what === "draw" ? "offered a draw" : "asked for a takeback"));
  return deeds.length > 0 && `You have ${deeds.join(" and ")}.`;
}
