// Getting in: the name, and what is shown to a player whom the server does not let in.

import { app, link, notify, sentence, update } from "./app.js";
import { h } from "./dom.js";
import { credentials, endTrial, trial } from "./identity.js";
import { kept } from "./kept.js";
import { save, saved } from "./saved.js";
import { textInput, typed } from "./typed.js";
import { button, field, form } from "./widgets.js";

/** Refusals of a `hello` that pass by themselves, so the link keeps trying. */
const PASSING = ["busy", "storage", "stopping", "too_fast"];

const WRONG_LINK = "That organiser’s link is cut short, or is another server’s.";

const renaming = kept("renaming", { isOn: false });

export const entry = {
  /** `stopped` waits for the player, since coming back unasked would push another tab out. */
  step: /** @type {"naming" | "joining" | "stopped"} */ (
    credentials().name && !renaming.isOn ? "joining" : "naming"
  ),
  /** Why the player is not in. */
  problem: "",
};

/** Takes the organiser's key out of the address, where a screen or the history would show it. */
export function takeOrganiserKey() {
  const organiser = new URLSearchParams(location.hash.slice(1)).get("organiser");
  if (!organiser) return false;
  trial.organiser = organiser;
  history.replaceState(null, "", location.pathname);
  return true;
}

export function join() {
  // The key is stored before it is used, and is the one that another tab may have made meanwhile.
  save({});
  renaming.isOn = false;
  update(entry, { step: "joining", problem: "" });
  link.open();
}

export function changeName() {
  // A hang-up alone looks like a reload, for which a room or a place at a table is kept.
  link.send({ type: "cancel" });
  link.close();
  Object.assign(trial, { name: "", key: "" });
  app.me = undefined;
  renaming.isOn = true;
  update(entry, { step: "naming", problem: "" });
}

/** The name may be the host's own, which only the right link lets this browser use. */
function useEarlierLink() {
  trial.organiser = "";
  notify(`${WRONG_LINK} Your earlier one stands.`);
  link.open();
}

link.listen({
  welcome(welcome) {
    const isLinkWrong = trial.organiser && !welcome.organiser;
    endTrial(welcome);
    if (!app.me && welcome.name !== saved.name) notify(`You are here as ${welcome.name}.`);
    if (isLinkWrong && saved.organiser) useEarlierLink();
    else if (isLinkWrong) notify(`${WRONG_LINK} You are here as a guest.`);
    else if (app.me?.organiser && !welcome.organiser)
      notify("The server has another organiser’s key now. Open its new link.");
    app.me = welcome;
    entry.problem = "";
    delete typed.name;
    delete typed.key;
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
    } else if (trial.organiser && saved.organiser) {
      useEarlierLink();
    } else {
      changeName();
      const own = " If it is yours, give its key below, or ask the organiser to free it.";
      entry.problem = code === "name_taken" ? problem + own : problem;
    }
  },
});

function nameForm() {
  const submit = (/** @type {Record<string, string>} */ { name, key }) => {
    Object.assign(trial, { name, key });
    join();
  };
  const plain = { autocapitalize: "off", spellcheck: "false" };
  return form(
    "form.stack",
    submit,
    field(
      "Your name",
      textInput("name", {
        ...plain,
        name: "name",
        value: typed.name ?? saved.name,
        required: true,
        pattern: ".*\\S.*",
        maxlength: 24,
        autofocus: true,
        enterkeyhint: "go",
      }),
    ),
    entry.problem && h("p.warning", { role: "alert" }, entry.problem),
    h("button.button.primary.large", "Join"),
    saved.name && button(`Go back as ${saved.name}`, join, { class: "quiet" }),
    h(
      "details",
      { open: typed.key !== undefined },
      h("summary", "I have this name on another device"),
      field(
        "The key from its settings, or from “inarow key”",
        textInput("key", { ...plain, class: "key", name: "key", minlength: 16, maxlength: 64 }),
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
