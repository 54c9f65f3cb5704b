// Getting games onto the analysis board, and off it.

import { go, notify, redraw } from "./app.js";
import { closeDialog, dialog } from "./dialog.js";
import { h } from "./dom.js";
import { download } from "./download.js";
import { fetchText, openFile, resume, startAnew, study } from "./study-link.js";
import { transfer } from "./study-transfer.js";
import { button, field, list, row } from "./widgets.js";
import { dotted, moment, RULE_SETS } from "./words.js";
import { allWorks, discardWork } from "./works.js";

/** @import { Work } from "./works.js" */

/** No server takes more, so a larger file is not read at all. */
const MOST_BYTES = 256 * 2 ** 20;
const ENCODINGS = {
  "": "UTF-8",
  gbk: "Chinese, simplified (GBK)",
  big5: "Chinese, traditional (Big5)",
  shift_jis: "Japanese (Shift JIS)",
  "euc-kr": "Korean (EUC-KR)",
  "windows-1251": "Cyrillic (Windows-1251)",
  "windows-1252": "Western European (Windows-1252)",
  "windows-1250": "Central European (Windows-1250)",
  "windows-1257": "Baltic (Windows-1257)",
};

/** What a file may leave unsaid. */
const reading = { rules: "", encoding: "" };

/** @param {File | undefined} file */
export async function openPicked(file) {
  if (!file) return;
  if (file.size > MOST_BYTES) return notify("That file is over the limit of 256 MiB.");
  const bytes = await file.arrayBuffer().catch(() => notify(`${file.name} cannot be read.`));
  const origin = {
    file: file.name,
    rules: reading.rules || undefined,
    encoding: reading.encoding || undefined,
  };
  if (bytes && (await openFile(origin, new Uint8Array(bytes)))) closeDialog();
}

/** Opens an SGF text as a study of its own, and shows it. @param {string} file @param {string} text */
export async function openText(file, text) {
  if (await openFile({ file }, new TextEncoder().encode(text))) go("analysis");
  else if (!study.view) notify(study.problem);
}

/** @param {"rules" | "encoding"} name @param {Record<string, string>} options */
function choice(name, options) {
  const onchange = (/** @type {{ target: HTMLSelectElement }} */ { target }) => {
    reading[name] = target.value;
  };
  const option = (/** @type {[string, string]} */ [value, label]) => h("option", { value }, label);
  return h("select", { value: reading[name], onchange }, Object.entries(options).map(option));
}

/** @param {Work} work */
const nameOf = ({ origin: { file, stored } }) => (stored && file) || "study.sgf";

/** The unsaved study whose Discard has been pressed once. */
let doomed = "";

/** @param {Work} work */
function earlierRow(work) {
  const title = work.title || nameOf(work);
  const discard = () => {
    if (doomed === work.id) discardWork(work);
    doomed = work.id;
    redraw();
  };
  return row(
    work.id,
    h("bdi", title),
    dotted(moment(work.changed / 1000), "not downloaded"),
    button(doomed === work.id ? "Discard for good" : "Discard", discard, { class: "danger" }),
    button("Open", async () => (await resume(work)) && closeDialog(), {
      "aria-label": `Open ${title}`,
    }),
  );
}

export const askToOpen = dialog("open a study", () => {
  const onchange = async (/** @type {{ target: HTMLInputElement }} */ { target }) => {
    await openPicked(target.files?.[0]);
    // Otherwise the same file could not be picked again, with another encoding.
    target.value = "";
  };
  const earlier = allWorks().filter(({ id, unsaved }) => unsaved && id !== study.work?.id);
  return {
    title: "Open",
    body: h(
      "div.stack",
      field(
        "Its rules, if it names none",
        choice("rules", { "": "Renju for RenLib, and else gomoku", ...RULE_SETS }),
      ),
      field("Its encoding, if it names none", choice("encoding", ENCODINGS)),
      field(
        "A file: SGF, RenLib, .pos, .rif, PSQ or records",
        h("input", { type: "file", onchange }),
      ),
      h(
        "p.empty",
        { role: "status" },
        transfer.progress || "Work that you have not downloaded is kept, and listed here.",
      ),
      button("Begin with an empty board", async () => (await startAnew()) && closeDialog()),
      earlier.length > 0 && [h("h2", "Earlier work"), list(earlier.map(earlierRow), "")],
    ),
  };
});

/** @param {string} ending */
const fileName = (ending) =>
  `${(study.work ? nameOf(study.work) : "study").replace(/\.\w+$/, "")}.${ending}`;

export const downloadStudy = () =>
  fetchText("sgf", (parts) => download(fileName("sgf"), "application/x-go-sgf", ...parts));

/** A page on plain HTTP has no clipboard of its own, so a text is selected and then copied. @param {string} label @param {string} text */
function copyable(label, text) {
  const copy = () => {
    const area = document.querySelector(`textarea[name="${label}"]`);
    if (area instanceof HTMLTextAreaElement) area.select();
    notify(document.execCommand("copy") ? "Copied." : "It is selected. Copy it from the menu.");
  };
  const area = h("textarea.key", { name: label, readonly: true, rows: 3, value: text });
  return [field(label, area), button(`Copy ${label}`, copy)];
}

const showCopies = dialog(
  "copy a position",
  (/** @type {{ moves?: string, sgf: string }} */ { moves, sgf }) => {
    const picture = () =>
      fetchText("picture", (parts) => download(fileName("svg"), "image/svg+xml", ...parts));
    return {
      title: "Copy this position",
      body: h(
        "div.stack",
        moves && copyable("Moves", moves),
        copyable("SGF", sgf),
        button("Download a picture", picture, { icon: "save" }),
      ),
    };
  },
);

export const askToCopy = () =>
  fetchText("position", (parts) => showCopies({ moves: study.view?.moves, sgf: parts.join("") }));
