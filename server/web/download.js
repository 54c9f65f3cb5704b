// Handing the player a file.

/** @param {string} name @param {string} type @param {string[]} parts */
export function download(name, type, ...parts) {
  const anchor = document.createElement("a");
  anchor.href = URL.createObjectURL(new Blob(parts, { type }));
  anchor.download = name;
  anchor.click();
  // Some browsers read it only after the player has answered a question.
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}
