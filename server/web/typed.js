// Fields whose text outlives a reload, and a send that fails.

import { update } from "./app.js";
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
