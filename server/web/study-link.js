// The analysis board's talk with the server, which holds the tree. Tasks go one at a time, and each
// finds the board there, or builds it again from the work that this browser keeps.

import { houseRules, notify, redraw } from "./app.js";
import { kept } from "./kept.js";
import { call, downloaded, Failure, obey, report, upload } from "./study-transfer.js";
import { allWorks, discardWork, keepFile, keepWork, keptFile, newId } from "./works.js";

/** @import { Study } from "./wire.js" */
/** @import { Origin, Work } from "./works.js" */

const ORDERS_AT_ONCE = 400;
const UNKEPT = "This browser cannot keep your work. Download it before you leave.";
/** The name of the file that `inarow explore --web` has open. */
const GIVEN = new URLSearchParams(location.search).get("given");

export const study = {
  /** @type {Study | undefined} */
  view: undefined,
  /** @type {Work | undefined} */
  work: undefined,
  /** Why there is no board. */
  problem: "",
  /** What was assumed in opening its file. @type {string[]} */
  notes: [],
  /** Hears each new view, and whether a move was just played. @type {(hasPlayed: boolean) => void} */
  shown: () => {},
};

const tab = kept("study", { id: "" });
/** The id under which this page may write. Any other may be another tab's too. @type {string | undefined} */
let ownId;
/** The file of the work, in case the browser has not kept it. @type {{ key?: string, bytes?: Uint8Array }} */
let held = {};

/** Makes a new board on the server, as a work was last seen. @param {Work} work */
async function build({ origin: { stored, ...origin }, orders, place }) {
  if (stored) {
    const bytes = held.key === stored ? held.bytes : await keptFile(stored);
    if (!bytes) throw new Failure(`This browser no longer has ${origin.file}.`, "lost");
    await upload(bytes);
  }
  let view = await call("study", { type: "study", ...origin }).catch((failure) => {
    const isGone = failure.code === "no_such_game" && !stored;
    throw isGone
      ? new Failure("Start inarow explore --web on this study’s file again.", "lost")
      : failure;
  });
  const { notes } = view;
  const all = place ? [...orders, `at ${place}`] : orders;
  for (let start = 0; start < all.length; start += ORDERS_AT_ONCE)
    view = await obey(view.board, all.slice(start, start + ORDERS_AT_ONCE));
  return { ...view, notes };
}

/** Runs a request on the work's board, which is built first if it is gone. @template T @param {Work} work @param {(board: string) => Promise<T>} use */
async function onBoard(work, use) {
  try {
    if (work.board) return await use(work.board);
  } catch (failure) {
    if (!(failure instanceof Failure && failure.code === "no_such_game")) throw failure;
  }
  work.board = (await build(work)).board;
  return use(work.board);
}

/** A work that was kept before this page was loaded goes on under a new id. @param {Work} work */
function keep(work) {
  const before = work.id === ownId ? undefined : allWorks().find(({ id }) => id === work.id);
  if (work.id !== ownId) work.id = ownId = newId();
  tab.id = work.id;
  work.changed = Date.now();
  if (!keepWork(work)) return work.unsaved && notify(UNKEPT);
  // Another tab may have gone on with it, and then both are kept.
  const isPassed = before?.orders.every((order, index) => order === work.orders[index]);
  if (before && isPassed) discardWork(before);
}

/** @param {Work} work @param {Study} view @param {boolean} [hasPlayed] */
function show(work, view, hasPlayed = false) {
  const { board, place, unsaved, title } = view;
  Object.assign(work, { board, place, title, unsaved: unsaved || work.draft !== undefined });
  Object.assign(study, { work, view, problem: "" });
  keep(work);
  study.shown(hasPlayed);
}

let queue = Promise.resolve(true);

/** Says whether it was done. @param {() => Promise<unknown>} task */
function enqueue(task) {
  const failed = (/** @type {unknown} */ failure) => {
    if (!(failure instanceof Failure)) reportError(failure);
    else if (study.view) notify(failure.message);
    else study.problem = failure.message;
    return false;
  };
  queue = queue.then(task).then(() => true, failed);
  queue.then(() => {
    report("");
    redraw();
  });
  return queue;
}

/** @param {Work} work @param {string} order */
async function give(work, order) {
  const at = `at ${work.place}`;
  const view = await onBoard(work, (board) => obey(board, [at, order]));
  if (view.changed) work.orders.push(at, view.instead ?? order);
  show(work, view, order.startsWith("play "));
  await copyGiven(work);
}

/** Work on a file that only the server has would be lost when that file changes. @param {Work} work */
async function copyGiven(work) {
  if (!work.unsaved || !work.origin.file || work.origin.stored) return;
  const { board, place } = await call("study", { type: "study", file: work.origin.file });
  const bytes = new Uint8Array(await new Blob(await downloaded(board, place, "sgf")).arrayBuffer());
  const stored = newId();
  held = { key: stored, bytes };
  if (!(await keepFile(stored, bytes))) notify(UNKEPT);
  keep(Object.assign(work, { origin: { file: "study.sgf", stored } }));
}

/** @param {Work} work */
async function sendDraft(work) {
  const { draft } = work;
  if (draft === undefined) return;
  await give(work, draft.trim() ? `comment ${draft}` : "uncomment");
  if (work.draft === draft) Object.assign(work, { draft: undefined, unsaved: study.view?.unsaved });
  keep(work);
}

/** Keeps a comment as it is typed. It joins the tree before the next order does. @param {string} draft */
export function setDraft(draft) {
  if (study.work) keep(Object.assign(study.work, { draft, unsaved: true }));
  redraw();
}

/** @param {(work: Work, view: Study) => Promise<unknown>} task */
const onWork = (task) =>
  enqueue(async () => {
    if (!study.work || !study.view) return;
    await sendDraft(study.work);
    await task(study.work, study.view);
  });

/**
 * Gives the board an order, and says whether it was carried out.
 * @param {string | ((view: Study) => string | false)} [order] A function is asked when its turn comes.
 */
export const order = (order) =>
  onWork(async (work, view) => {
    const text = typeof order === "function" ? order(view) : order;
    if (text) await give(work, text);
  });

/** Fetches one of the board's texts. @param {string} what @param {(parts: string[]) => unknown} use */
export const fetchText = (what, use) =>
  onWork(async (work) => {
    use(await onBoard(work, (board) => downloaded(board, work.place, what)));
    if (what === "sgf" && work.unsaved) await give(work, "saved");
  });

/** @param {Origin} origin @returns {Work} */
const newWork = (origin) => ({
  version: 1,
  id: "",
  origin,
  orders: [],
  under: location.search,
  changed: 0,
});

/** The work that was shown stays in the browser only if it is unsaved. @param {Work} work */
async function turnTo(work) {
  const [before, view] = [study.work ?? workToShow(), await build(work)];
  study.notes = view.notes;
  show(work, view);
  if (!before.unsaved) discardWork(before);
}

/** @param {Work} work */
export const resume = (work) => enqueue(() => turnTo(work));

export const startAnew = () => resume(newWork({ rules: study.view?.rules ?? houseRules() }));

/** @param {Origin} origin @param {Uint8Array} bytes */
export const openFile = (origin, bytes) =>
  enqueue(async () => {
    const [stored, before] = [newId(), held];
    held = { key: stored, bytes };
    report("Opening…");
    await turnTo(newWork({ ...origin, stored })).catch((failure) => {
      held = before;
      throw failure;
    });
    if (!(await keepFile(stored, bytes))) notify(UNKEPT);
  });

/** This tab's work, or else the latest, or else a new one. */
function workToShow() {
  const works = allWorks().filter(({ under }) => under === location.search);
  const work = works.find(({ id }) => id === tab.id) ?? works[0];
  return work ?? newWork(GIVEN ? { file: GIVEN } : { rules: houseRules() });
}

/** Asks for the view anew: on arrival, after a reload or a lost link, and while games are being read. */
export const refresh = () =>
  enqueue(async () => {
    const work = study.work ?? workToShow();
    show(
      work,
      await onBoard(work, (board) => call("study", { type: "study", board, place: work.place })),
    );
    await copyGiven(work);
  });
