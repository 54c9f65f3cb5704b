// Getting in: the name, and what is shown to a player whom the server does not let in.

import { app, isPersonal, link, notify, sentence, update } from "./app.js";
import { closeDialog } from "./dialog.js";
import { h } from "./dom.js";
import { credentials, endTrial, trial } from "./identity.js";
import { kept } from "./kept.js";
import { save, saved } from "./saved.js";
import { textInput, typed } from "./typed.js";
import { button, field, form } from "./widgets.js";

/** Refusals of a `hello` that pass by themselves, so the link keeps trying. */
const PASSING = ["busy", "storage", "stopping", "too_fast"];

const ASK_NAME = "That code makes you an organiser. Now give your name.";

// A personal analysis board has one user, who need not be asked for a name.
if (isPersonal && !credentials().name) trial.name = "me";

const renaming = kept("renaming", { isOn: false });

export const entry = {
  /** `stopped` waits for the player, since coming back unasked would push another tab out. */
  step: /** @type {"naming" | "joining" | "stopped"} */ (
    (credentials().name || trial.code) && !renaming.isOn ? "joining" : "naming"
  ),
  /** Why the player is not in. */
  problem: "",
};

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
  trial.name = "";
  app.me = undefined;
  renaming.isOn = true;
  update(entry, { step: "naming", problem: "" });
}

/** Says hello anew, with a code. @param {string} code */
export function useCode(code) {
  trial.code = code;
  join();
}

/** Shows why a `hello` was refused, and what may be tried next. @param {string} code @param {string} problem */
function refused(code, problem) {
  if (code === "bad_code") trial.code = "";
  if (code === "bad_code" && app.me) {
    notify(problem);
    return join();
  }
  // Only an organiser's code brings no name with it.
  const needsName = trial.code && !credentials().name;
  changeName();
  const own = " If it is yours, get a code from your other device or from the organiser.";
  entry.problem = needsName ? ASK_NAME : problem + (code === "name_taken" ? own : "");
}

link.listen({
  welcome(welcome) {
    const hadCode = Boolean(trial.code);
    endTrial(welcome);
    if (hadCode) {
      closeDialog();
      delete typed.code;
      notify(`You are ${welcome.organiser ? "an organiser, as " : ""}${welcome.name}.`);
    } else if (!app.me && welcome.name !== saved.name) {
      notify(`You are here as ${welcome.name}.`);
    } else if (app.me?.organiser && !welcome.organiser) {
      notify("You are no longer an organiser. A new code makes you one again.");
    }
    app.me = welcome;
    entry.problem = "";
    delete typed.name;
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
      refused(code, problem);
    }
  },
});

const PLAIN = { autocapitalize: "off", spellcheck: "false" };

export const codeForm = () =>
  form(
    "form.stack",
    ({ code }) => useCode(code),
    field(
      "The code from your other device, or from the organiser",
      textInput("code", { ...PLAIN, class: "key", name: "code", required: true, maxlength: 20 }),
    ),
    h("button.button.primary", "Use the code"),
  );

function nameForm() {
  const submit = (/** @type {Record<string, string>} */ { name }) => {
    trial.name = name;
    join();
  };
  return form(
    "form.stack",
    submit,
    field(
      "Your name",
      textInput("name", {
        ...PLAIN,
        name: "name",
        value: typed.name ?? saved.name,
        required: true,
        pattern: ".*\\S.*",
        maxlength: 24,
        autofocus: true,
        enterkeyhint: "go",
      }),
    ),
    entry.problem &&
      h(entry.problem === ASK_NAME ? "p" : "p.warning", { role: "alert" }, entry.problem),
    h("button.button.primary.large", "Join"),
    saved.name && button(`Go back as ${saved.name}`, join, { class: "quiet" }),
  );
}

/** On a small phone it opens below the fold. @param {{ target: HTMLDetailsElement }} event */
const showAll = ({ target }) => target.open && target.scrollIntoView({ block: "nearest" });

/** The whole window, for one who is not in. */
export function entryView() {
  const body = {
    naming: () => [
      nameForm(),
      !trial.code &&
        h(
          "details",
          { open: typed.code !== undefined, ontoggle: showAll },
          h("summary", "I have a code"),
          codeForm(),
        ),
    ],
    joining: () =>
      h(
        "p",
        { role: "status" },
        entry.problem,
        link.retryMs > 1000
          ? ` The server does not answer yet. Check that ${isPersonal ? "inarow explore --web is running" : "you are on its network"}; this page keeps trying.`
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
    h("p.empty", "Tic-tac-toe, Connect Four and gomoku with the people around you. No sign-up."),
    h("div.card", body[entry.step]()),
  );
}
