// Fields whose text outlives a reload, and a send that fails.

import { update } from "./app.js";
import { lookOf, parseRules } from "./board.js";
import { h } from "./dom.js";
import { kept } from "./kept.js";

/** @import { Props } from "./dom.js" */

/** Each field's text, by its id. @type {Record<string, string>} */
export const typed = kept("typed", {});

/** @param {string} id @param {Props} props */
export function textInput(id, props) {
  const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) =>
    update(typed, { [id]: target.value });
  return h("input", { autocomplete: "off", value: typed[id] ?? "", oninput, ...props });
}

/**
 * The cells of a typed list, which in a rack may name only columns. The server says what is wrong
 * with any word that is neither.
 * @param {string} rules @param {string} text
 */
export function typedMoves(rules, text) {
  const list = text.normalize("NFKC").toLowerCase();
  if (lookOf(rules) !== "discs" || !/^([a-z\s,;]+|[\d\s,;]+)$/.test(list))
    return list.match(/[a-z]\d+|[^\s,;]+/g) ?? [];
  const { width } = parseRules(rules);
  // With ten columns or more, numbers cannot be run together.
  const names = list.match(width < 10 ? /\w/g : /\d+|\w/g) ?? [];
  const letter = (/** @type {string} */ name) =>
    Number(name) >= 1 && Number(name) <= width ? String.fromCharCode(96 + Number(name)) : name;
  return names.map(letter).map((column, at, all) => {
    const row = all.slice(0, at + 1).filter((each) => each === column).length;
    return /\d/.test(column) ? column : `${column}${row}`;
  });
}
