// The three games that a guest picks among by picture, where the house names none.

import { redraw } from "./app.js";
import { Board } from "./board.js";
import { h } from "./dom.js";
import { saved } from "./saved.js";
import { preferRules } from "./setup.js";
import { CONNECT4, GOMOKU, rulesName, TICTACTOE } from "./words.js";

/** Each game, the board that stands for it, and a win on that. */
const SAMPLES = [
  [TICTACTOE, TICTACTOE, "b2 b1 a1 a3 c3"],
  [CONNECT4, CONNECT4, "d1 e1 e2 f1 c1 f2 f3 g1 g2 g3 b1 d2 g4"],
  [GOMOKU, "7,7,5", "d4 d3 c3 e3 e5 c5 f6 g7 b2"],
];

const pictures = new Map(
  SAMPLES.map(([rules, drawn, moves]) => {
    const board = new Board();
    board.draw({ rules: drawn, moves: moves.split(" "), bare: true });
    return [rules, board.element];
  }),
);

export function pickedRules() {
  const rules = saved.forms.pictures?.rules;
  return pictures.has(rules) ? rules : TICTACTOE;
}

export function picturesView() {
  const choice = (/** @type {[string, HTMLElement]} */ [rules, picture]) => {
    const onchange = () => {
      preferRules(rules);
      redraw();
    };
    return h(
      "label.chip",
      { key: rules },
      h("input", { type: "radio", name: "picture", checked: rules === pickedRules(), onchange }),
      h("span", h("div", { "aria-hidden": "true" }, picture), rulesName(rules)),
    );
  };
  return h("div.pictures", { role: "radiogroup", "aria-label": "Game" }, [...pictures].map(choice));
}
