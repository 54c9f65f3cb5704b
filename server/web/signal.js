// A sound and a buzz, for a player who is looking elsewhere.

import { saved } from "./saved.js";

/** Pitches in hertz, one after another. */
const TUNES = { move: [330], turn: [520], call: [520, 660, 780], end: [660, 440] };
const NOTE_SECONDS = 0.11;

/** @type {AudioContext | undefined} */
let audio;

// A browser allows sound only from a tap or a key on, and a phone takes it away again when locked.
for (const type of ["click", "keydown"]) {
  addEventListener(type, () => {
    if (saved.sound) audio ??= new AudioContext();
    audio?.resume();
  });
}

/** @param {keyof typeof TUNES} tune */
export function signal(tune) {
  if (!saved.sound) return;
  if (tune !== "move") navigator.vibrate?.(40 * TUNES[tune].length);
  // Some browsers remember a tap from before a reload.
  audio ??= new AudioContext();
  if (audio.state !== "running") return;
  for (const [index, frequency] of TUNES[tune].entries()) {
    const start = audio.currentTime + index * NOTE_SECONDS;
    const note = new OscillatorNode(audio, { frequency, type: "triangle" });
    const volume = new GainNode(audio);
    volume.gain
      .setValueAtTime(0.25, start)
      .exponentialRampToValueAtTime(0.001, start + NOTE_SECONDS);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + NOTE_SECONDS);
  }
}
