// A phone's keyboard, which covers half the page without changing its layout.

import { redraw } from "./app.js";

/** More than a browser's own bars take, and less than any keyboard. */
const KEYBOARD_PX = 130;

export const keyboard = { isUp: false };

const fullest = { width: 0, height: 0 };

/** Tells the style sheets which part of the window is in sight. */
function measure() {
  if (!visualViewport) return;
  const { height, offsetTop, scale } = visualViewport;
  const root = document.documentElement;
  if (root.clientWidth !== fullest.width)
    Object.assign(fullest, { width: root.clientWidth, height: 0 });
  fullest.height = Math.max(fullest.height, height * scale);
  root.style.setProperty("--sight", `${height}px`);
  root.style.setProperty("--sight-top", `${offsetTop}px`);
  const isTyping = Boolean(document.activeElement?.matches(".stage .say input"));
  const isUp = isTyping && height * scale < fullest.height - KEYBOARD_PX;
  if (isUp !== keyboard.isUp) redraw();
  keyboard.isUp = isUp;
}

for (const type of ["resize", "scroll"]) visualViewport?.addEventListener(type, measure);
measure();
