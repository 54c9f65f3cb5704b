// The sheet over the page. An open one is a name and plain data, so that it outlives a reload.

import { app, ask, notify, update } from "./app.js";
import { h } from "./dom.js";
import { kept } from "./kept.js";
import { button } from "./widgets.js";

/** @import { Child } from "./dom.js" */
/** @import { Asker, Request } from "./wire.js" */

/** @typedef {{ title: string, body: Child }} Sheet */

/** @type {Map<string, (given: never) => Sheet>} */
const views = new Map();

const shown = kept("dialog", { name: "", given: /** @type {unknown} */ (undefined) });

/**
 * Defines a dialog, and returns the function that opens it.
 * @template Given
 * @param {string} name
 * @param {(given: Given) => Sheet} view
 * @returns {(given: Given) => void}
 */
export function dialog(name, view) {
  views.set(name, view);
  return (given) => {
    update(app, { notice: "" });
    update(shown, { name, given });
  };
}

export const closeDialog = () => update(shown, { name: "", given: undefined });

/**
 * Sends a dialog's request. The dialog stays until that is granted, so a refusal loses nothing.
 * @param {Request} request @param {Asker} [asker]
 */
export function submit(request, asker = {}) {
  const { given } = shown;
  const granted = () => {
    if (shown.given === given) closeDialog();
    asker.granted?.();
  };
  ask(request, { ...asker, granted });
}

/** Sends a dialog’s request, and says so once it is done. @param {Request} request @param {string} [outcome] */
export const order = (request, outcome) =>
  submit(request, { granted: () => outcome && notify(outcome) });

/** Asks before a request that cannot be undone. */
export const confirm = dialog(
  "confirm",
  (
    /** @type {{ title: string, text: string, verb: string, request: Request, outcome?: string }} */ {
      title,
      text,
      verb,
      request,
      outcome,
    },
  ) => ({
    title,
    body: h(
      "div.stack",
      h("p", text),
      h(
        "div.actions.wrap",
        button("Cancel", closeDialog),
        button(verb, () => order(request, outcome), { class: "danger" }),
      ),
    ),
  }),
);

export function dialogView() {
  const sheet = views.get(shown.name)?.(/** @type {never} */ (shown.given));
  if (!sheet) return null;
  const onclick = (/** @type {Event} */ event) =>
    void (event.target === event.currentTarget && closeDialog());
  return h(
    "dialog",
    { key: sheet.title, "aria-label": sheet.title, oncancel: closeDialog, onclick },
    h(
      "div.sheet",
      h(
        "div.head",
        h(
          "div.row",
          h("h2.grow", sheet.title),
          button("Close", closeDialog, { class: "bare", icon: "close" }),
        ),
        app.notice && h("p.warning", { role: "alert" }, app.notice),
      ),
      sheet.body,
    ),
  );
}
