// The studies that this browser keeps: what each began with, and the orders since. From those a
// server builds its board again, so nothing is lost with a tab, a link or a server.

/**
 * @typedef {object} Origin
 * @property {string} [rules] Of an empty board, or of a file that names none.
 * @property {string} [file] The file's name.
 * @property {string} [encoding]
 * @property {string} [stored] The key of the file's bytes. Without it, the server has the file.
 *
 * @typedef {object} Work
 * @property {1} version
 * @property {string} id
 * @property {Origin} origin
 * @property {string[]} orders
 * @property {string} under The page's query, which says what `inarow explore --web` was started on.
 * @property {number} changed In milliseconds since 1970.
 * @property {string} [board] The server's name for it, as it last was.
 * @property {string} [place]
 * @property {string} [title]
 * @property {boolean} [unsaved]
 * @property {string} [draft] A comment on that place, which is still being typed.
 */

const PREFIX = "inarow-study-";
const FILES = "files";

export const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** The latest first. Where storage is turned off there are none. @returns {Work[]} */
export function allWorks() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    const works = keys.map((key) => JSON.parse(localStorage[key]));
    return works.sort((a, b) => b.changed - a.changed);
  } catch {
    return [];
  }
}

/** Says whether the browser took it. @param {Work} work */
export function keepWork(work) {
  try {
    localStorage.setItem(PREFIX + work.id, JSON.stringify(work));
    return true;
  } catch {
    return false;
  }
}

/** Its file goes too, unless another study began with it. @param {Work} work */
export function discardWork({ id, origin: { stored } }) {
  // Where storage is turned off, nothing was kept.
  try {
    localStorage.removeItem(PREFIX + id);
  } catch {}
  if (stored && !allWorks().some((other) => other.origin.stored === stored))
    withFiles((files) => files.delete(stored)).catch(() => {});
}

/** Files are too large for `localStorage`. @template T @param {(files: IDBObjectStore) => IDBRequest<T>} use @returns {Promise<T>} */
function withFiles(use) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("inarow", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(FILES);
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(FILES, "readwrite");
      const request = use(transaction.objectStore(FILES));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

/** Says whether the browser took it. @param {string} key @param {Uint8Array} bytes */
export const keepFile = (key, bytes) =>
  withFiles((files) => files.put(bytes, key)).then(
    () => true,
    () => false,
  );

/** @param {string} key @returns {Promise<Uint8Array | undefined>} */
export const keptFile = (key) => withFiles((files) => files.get(key)).catch(() => undefined);
