// A chat: the lobby's, or a table's.

import { ask } from "./app.js";
import { h } from "./dom.js";
import { saved } from "./saved.js";
import { form, icon, tag } from "./widgets.js";

/** @import { Chat } from "./wire.js" */

const MAX_LINES = 100;
const MAX_TEXT = 500;

export class ChatLog {
  /** A line from nobody is the page's own. @type {(Chat & { key: number })[]} */
  lines = [];
  count = 0;

  /** @param {Chat} line */
  add(line) {
    this.lines = [...this.lines, { ...line, key: this.count++ }].slice(-MAX_LINES);
  }

  /** @param {string} text */
  note(text) {
    this.add({ from: "", text });
  }

  /** @param {boolean} lobby */
  view(lobby) {
    const heard = this.lines.filter(({ from }) => !saved.silenced.includes(from));
    const lines = heard.map(({ key, from, text, spectator }) =>
      from
        ? h(
            "p",
            { key },
            h("strong", h("bdi", from)),
            spectator && tag("watching"),
            " ",
            h("bdi", text),
          )
        : h("p.note", { key }, text),
    );
    const label = lobby ? "Say something to the room" : "Say something at this table";
    const input = { name: "text", placeholder: label, "aria-label": label, maxlength: MAX_TEXT };
    return h(
      "div.chat",
      h("div.log", { tabindex: 0, role: "log", "aria-label": "Chat" }, h("div", lines)),
      form(
        "form.say",
        ({ text }, sent) => text && ask({ type: "chat", text, lobby }) && sent.reset(),
        h("input", { ...input, autocomplete: "off", enterkeyhint: "send" }),
        h("button.button.bare", icon("send"), h("span", "Send")),
      ),
    );
  }
}
