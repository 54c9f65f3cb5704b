// The player's name and key, their preferences, and the organiser's other tools.

import { app, ask, redraw, update } from "./app.js";
import { askCode, openCodeForm } from "./codes.js";
import { order } from "./dialog.js";
import { h } from "./dom.js";
import { changeName } from "./entry.js";
import { isPlaying } from "./game.js";
import { toggleSilence } from "./people.js";
import { room } from "./room.js";
import { save, saved } from "./saved.js";
import { textInput } from "./typed.js";
import { button, card, chips, field, form, linkButton, list, row } from "./widgets.js";

/** @import { Screen } from "./app.js" */

/** @param {string} choice */
function chooseDoors(choice) {
  const closed = choice === "closed";
  ask({ type: "doors", closed }, { granted: () => update(room, { closed }) });
}

function organiserCard() {
  const submit = (/** @type {string} */ type, /** @type {string} */ label) =>
    h("button.button", { name: "type", value: type }, label);
  return card(
    "Organiser",
    h(
      "p",
      "Tournaments are opened under Tournaments, people are muted or sent away under People, and a game is ended while you watch it.",
    ),
    h("a.button", { href: "/projector", target: "_blank" }, "Open the projector’s page"),
    linkButton("Correct a result", "results"),
    button("Add an organiser", () => askCode("organiser")),
    chips(
      "New names",
      [
        ["open", "Let in"],
        ["closed", "Keep out"],
      ],
      room.closed ? "closed" : "open",
      chooseDoors,
    ),
    h("small", "Keep them out if someone whom you sent away comes back under new ones."),
    form(
      "form.stack",
      ({ type, name }) =>
        type === "pardon"
          ? order({ type, name }, `${name} may come in and speak.`)
          : askCode("recovery", name),
      field(
        "Someone who is kept out, or has lost their name",
        textInput("someone", { name: "name", required: true, placeholder: "Name" }),
      ),
      h(
        "div.actions.wrap",
        submit("pardon", "Let back in"),
        submit("recover", "Give the name back"),
      ),
    ),
  );
}

/** @param {string} choice */
function chooseSound(choice) {
  save({ sound: choice === "on" });
  redraw();
}

/** @type {Screen} */
export const settingsScreen = {
  view: () =>
    h(
      "div.stack.single",
      app.me?.organiser && organiserCard(),
      card(
        "You",
        h(
          "p",
          "You play as ",
          h("strong", h("bdi", app.me?.name)),
          ". This browser keeps the key that makes the name yours.",
        ),
        button("Use this name on another device", () => askCode("device")),
        button("I have a code", () => openCodeForm(undefined)),
        button("Change name", changeName, { disabled: isPlaying() }),
      ),
      card(
        "Preferences",
        chips(
          "Sound and vibration",
          [
            ["on", "On"],
            ["off", "Off"],
          ],
          saved.sound ? "on" : "off",
          chooseSound,
        ),
      ),
      saved.silenced.length > 0 &&
        card(
          "Silenced",
          list(
            saved.silenced.map((name) =>
              row(
                name,
                h("bdi", name),
                "",
                button("Hear again", () => toggleSilence(name)),
              ),
            ),
            "",
          ),
        ),
    ),
};
