// Getting in: the name, and what is shown to a player whom the server does not let in.

import { app, link, notify, sentence, update } from "./app.js";
import { h } from "./dom.js";
import { carryKey, save, saved } from "./saved.js";
import { button, field, form } from "./widgets.js";

/** Refusals of a `hello` that pass by themselves, so the link keeps trying. */
const PASSING = ["busy", "storage", "stopping", "too_fast"];

export const entry = {
  /** `stopped` waits for the player, since coming back unasked would push another tab out. */
  step: /** @type {"naming" | "joining" | "stopped"} */ (saved.name ? "joining" : "naming"),
  /** Why the player is not in. */
  problem: "",
};

/** Takes the organiser's key out of the address, where a screen or the history would show it. */
export function takeOrganiserKey() {
  const organiser = new URLSearchParams(location.hash.slice(1)).get("organiser");
  if (!organiser) return false;
  save({ organiser });
  history.replaceState(null, "", location.pathname);
  return true;
}

export function join() {
  update(entry, { step: "joining", problem: "" });
  link.open();
}

export function changeName() {
  link.close();
  app.me = undefined;
  update(entry, { step: "naming", problem: "" });
}

link.listen({
  welcome(welcome) {
    if (!app.me && welcome.name !== saved.name) notify(`You are here as ${welcome.name}.`);
    if (saved.organiser && !welcome.organiser)
      notify("That organiser’s link is not this server’s, so you are here as a guest.");
    save({ token: welcome.token, organiser: welcome.organiser ? saved.organiser : "" });
    app.me = welcome;
    entry.problem = "";
  },
  // One that answers no request: it is about the hello, the link or the server.
  error({ code, message }) {
    const problem = sentence(message);
    if (code === "replaced" || code === "kicked") {
      link.close();
      const elsewhere = "You have opened inarow somewhere else, and your seat has moved there.";
      update(entry, { step: "stopped", problem: code === "kicked" ? problem : elsewhere });
    } else if (code === "stopping" || (!link.up && PASSING.includes(code))) {
      entry.problem = code === "stopping" ? "The server has stopped." : problem;
    } else if (link.up) {
      notify(problem);
    } else {
      if (code === "name_taken") carryKey();
      changeName();
      const own = " If it is yours, give its key below, or ask the organiser to free it.";
      entry.problem = code === "name_taken" ? problem + own : problem;
    }
  },
});

function nameForm() {
  const submit = (/** @type {Record<string, string>} */ { name, key }) => {
    const isSame = name === saved.name && !key;
    save(isSame ? { name } : { name, token: "" });
    if (key) carryKey(key);
    join();
  };
  const plain = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  return form(
    "form.stack",
    submit,
    field(
      "Your name",
      h("input", {
        ...plain,
        name: "name",
        value: saved.name,
        required: true,
        pattern: ".*\\S.*",
        maxlength: 24,
        autofocus: true,
        enterkeyhint: "go",
      }),
    ),
    entry.problem && h("p.warning", { role: "alert" }, entry.problem),
    h("button.button.primary.large", "Join"),
    h(
      "details",
      h("summary", "I have this name on another device"),
      field(
        "The key from its settings, or from “inarow key”",
        h("input.key", { ...plain, name: "key", minlength: 16, maxlength: 64 }),
      ),
    ),
  );
}

/** The whole window, for one who is not in. */
export function entryView() {
  const body = {
    naming: nameForm,
    joining: () =>
      h(
        "p",
        { role: "status" },
        entry.problem,
        link.retryMs > 1000
          ? " The server does not answer yet. Check that you are on its network; this page keeps trying."
          : " Connecting…",
      ),
    stopped: () => [
      h("p", { role: "alert" }, entry.problem),
      button("Join again here", join, { class: "primary large" }),
    ],
  };
  return h(
    "main.entry",
    h("img", { src: "/icon.svg", alt: "", width: 88, height: 88 }),
    h("h1", "inarow"),
    h("p.empty", "Gomoku, renju and tic-tac-toe with the people around you. No sign-up."),
    h("div.card", body[entry.step]()),
  );
}
