// A bot for inarow. Fill in `choose`, and leave the rest as it is. You may log whatever you like.
//
//     inarow check script:node,arg=bot.mjs
//     inarow match script:node,arg=bot.mjs bot:level=2 --rules connect4 --movetime 1000

import { createInterface } from "node:readline";

/** Returns one of `game.legal`, such as "b2". @param {Game} game @returns {string} */
function choose(game) {
  for (const side of [game.you, game.other]) {
    // Win if you can, and else block.
    const cell = game.legal.find((cell) => game.lineLength(cell, side) >= game.run);
    if (cell) return cell;
  }
  return game.legal[Math.floor(Math.random() * game.legal.length)];
}

/** A game in which it is your move. A cell is a column's letter and a row's number. */
class Game {
  /** @param {string} rules @param {string[]} moves @param {string[]} legal */
  constructor(rules, moves, legal) {
    const [width, height, run] = rules.split(",").map(Number);
    this.rules = rules;
    this.width = width;
    /** With gravity, row 1 is the bottom row. */
    this.height = height;
    /** A line of so many stones wins. */
    this.run = run;
    this.moves = moves;
    this.legal = legal;
    /** "x" or "o" for each cell that is taken. */
    this.board = new Map(moves.map((cell, ply) => [cell, "xo"[ply % 2]]));
    this.you = "xo"[moves.length % 2];
    this.other = "ox"[moves.length % 2];
  }

  /**
   * The longest line that a stone of `side` on this cell would be part of.
   * @param {string} cell @param {string} side
   */
  lineLength(cell, side) {
    const beyond = (/** @type {number} */ across, /** @type {number} */ up) => {
      const at = (/** @type {number} */ steps) =>
        String.fromCharCode(cell.charCodeAt(0) + steps * across) +
        (Number(cell.slice(1)) + steps * up);
      let count = 0;
      while (this.board.get(at(count + 1)) === side) count += 1;
      return count;
    };
    const both = (/** @type {number} */ across, /** @type {number} */ up) =>
      1 + beyond(across, up) + beyond(-across, -up);
    return Math.max(both(1, 0), both(0, 1), both(1, 1), both(1, -1));
  }
}

/** @param {string} type @param {object} [fields] */
const send = (type, fields) => process.stdout.write(`${JSON.stringify({ type, ...fields })}\n`);
console.log = console.error;

send("hello", { version: 2, name: "starter", legal: true });
const known = { rules: "", you: "", moves: /** @type {string[]} */ ([]) };
for await (const line of createInterface({ input: process.stdin })) {
  const event = JSON.parse(line);
  if (event.type === "welcome" || event.type === "ended") send("seek");
  if (event.type === "moved") known.moves.push(event.cell);
  Object.assign(known, event);
  if (event.legal?.side !== known.you) continue;
  const { cells, choices } = event.legal;
  if (choices.length > 0) send("choose", { choice: choices[0] });
  else send("move", { cell: choose(new Game(known.rules, [...known.moves], cells)) });
}
