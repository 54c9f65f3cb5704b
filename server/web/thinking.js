// The engine's analysis of the position on the analysis board. It goes on only while that is in sight.

import { link, redraw, route, sentence, update } from "./app.js";
import { kept } from "./kept.js";
import { study } from "./study-link.js";

/** @import { Events, Thoughts, Verdict } from "./wire.js" */

export const settings = kept("thinking", { isOn: true, lines: 3, defences: false });

export const thinking = {
  /** @type {Thoughts | undefined} */
  thoughts: undefined,
  /** On the move that was just played. @type {Verdict | undefined} */
  verdict: undefined,
  /** A line that is drawn on the board. It stays as it was when it was chosen. @type {string[] | undefined} */
  preview: undefined,
  /** Why the server does not think. */
  problem: "",
  isRunning: false,
};

/** The request that `thinking` is about, as text. */
let subject = "";
/** The position that the player's own last move made, which gets a verdict. */
const judged = kept("judged", { position: "" });
/** Counts starts and stops. What an earlier request still sends is not heard. */
let turn = 0;

const position = () => JSON.stringify([study.view?.stones, study.view?.turn]);

function request() {
  const { view } = study;
  if (!view || view.result) return undefined;
  const [x, o] = ["x", "o"].map((side) =>
    view.stones.filter((stone) => stone.side === side).map(({ cell }) => cell),
  );
  const { lines, defences } = settings;
  return { type: "think", rules: view.rules, x, o, turn: view.turn, lines, defences };
}

/** @param {Thoughts} thoughts */
function hear(thoughts) {
  const depth = (/** @type {Thoughts | undefined} */ found) => found?.lines[0]?.depth ?? 0;
  // An analysis that is taken up again starts shallow.
  if (thoughts.done || depth(thoughts) >= depth(thinking.thoughts)) thinking.thoughts = thoughts;
  thinking.verdict ??= thoughts.verdict;
  thinking.isRunning = !thoughts.done;
}

/** Starts, changes or stops the analysis, to fit what is shown. */
function think() {
  const wanted = request();
  const text = JSON.stringify(wanted) ?? "";
  const isNew = text !== subject;
  subject = text;
  if (isNew)
    update(thinking, { thoughts: undefined, verdict: undefined, preview: undefined, problem: "" });
  const isInSight = route().name === "analysis" && !document.hidden;
  if (!wanted || !settings.isOn || !isInSight) {
    if (thinking.isRunning) link.send({ type: "stop_thinking" });
    thinking.isRunning = false;
    turn += 1;
  } else if (isNew || !(thinking.isRunning || thinking.thoughts?.done)) {
    const own = ++turn;
    const last = judged.position === position() && !thinking.verdict ? study.view?.last : undefined;
    const error = (/** @type {Events["error"]} */ { code, message }) => {
      if (code !== "superseded" && own === turn)
        update(thinking, { problem: sentence(message), isRunning: false });
    };
    const thoughts = (/** @type {Thoughts} */ found) => own === turn && hear(found);
    thinking.problem = "";
    thinking.isRunning = link.send({ ...wanted, last }, { thoughts, error });
  }
  redraw();
}

/** @param {boolean} hasPlayed Whether the last move is the player's own, and so gets a verdict. */
export function followBoard(hasPlayed) {
  if (judged.position !== position()) judged.position = hasPlayed ? position() : "";
  think();
}

/** @param {Partial<typeof settings>} changes */
export function changeThinking(changes) {
  update(settings, changes);
  think();
}

// The analysis ended with the link. The board's next view starts it again.
link.listen({ welcome: () => (thinking.isRunning = false) });
document.addEventListener("visibilitychange", think);
addEventListener("hashchange", think);
