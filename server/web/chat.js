// A chat: the lobby's, or a table's.

import { ask, update } from "./app.js";
import { h } from "./dom.js";
import { saved } from "./saved.js";
import { textInput, typed } from "./typed.js";
import { form, icon, tag } from "./widgets.js";

/** @import { Chat } from "./wire.js" */

/** @typedef {Partial<Chat> & { text: string }} Line One from nobody is the page's own. */

const MAX_LINES = 100;
const MAX_TEXT = 500;

/** Says whether the line is new: some come again after a lost link. @param {Line[]} lines @param {Line} line */
export function addLine(lines, line) {
  if (line.from && lines.some(({ number }) => number === line.number)) return false;
  if (lines.push(line) > MAX_LINES) lines.shift();
  return true;
}

/** @param {Line} line */
const lineView = ({ number, from, text, spectator }) =>
  from
    ? h(
        "p",
        { key: number },
        h("strong", h("bdi", from)),
        spectator && tag("watching"),
        " ",
        h("bdi", text),
      )
    : h("p.note", { key: text }, text);

/** @param {Line[]} lines @param {boolean} lobby */
export function chatView(lines, lobby) {
  const heard = lines.filter(({ from = "" }) => !saved.silenced.includes(from));
  const label = lobby ? "Say something to the room" : "Say something at this table";
  const id = lobby ? "lobby chat" : "table chat";
  const say = () => {
    const text = typed[id] ?? "";
    // The words stay in the field until the server has them, and any typed meanwhile stay longer.
    const granted = () => update(typed, { [id]: typed[id].replace(text, "") });
    if (text.trim()) ask({ type: "chat", text, lobby }, { granted });
  };
  const input = { placeholder: label, "aria-label": label, maxlength: MAX_TEXT };
  return h(
    "div.chat",
    h("div.log", { tabindex: 0, role: "log", "aria-label": "Chat" }, h("div", heard.map(lineView))),
    form(
      "form.say",
      say,
      textInput(id, { ...input, enterkeyhint: "send" }),
      h("button.button.bare", icon("send"), h("span", "Send")),
    ),
  );
}
