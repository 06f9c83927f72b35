// Passes the player's pointer, fingers and keys to the game.

import { canvas } from "./canvas.js";

/** What counts as one notch of a wheel, in pixels, lines and pages. */
const NOTCHES = [100, 3, 1];
/** The browser's own keys, which the game would take otherwise. */
const RESERVED = ["F1", "F2", "F3", "F4", "F11", "F12"];

/** `isListening` says whether the game may be given a press now. */
export function listen(game, isListening) {
  // The canvas is replaced if its device is lost, so these listen above it.
  const onCanvas = (kind, handle) =>
    addEventListener(kind, (event) => event.target === canvas() && handle(event), { passive: false });
  const touch = (event) => {
    const age = (performance.now() - event.timeStamp) / 1000;
    const kind = event.type === "pointerup" && !isListening() ? "pointercancel" : event.type;
    game.touch(kind, event.pointerId, event.clientX, event.clientY, age);
  };
  for (const kind of ["pointerdown", "pointermove", "pointerup", "pointercancel"]) {
    onCanvas(kind, (event) => {
      if (event.pointerType !== "mouse") touch(event);
      else if (kind === "pointermove") canvas().style.cursor = game.point(event.clientX, event.clientY) ? "none" : "";
      else if (kind === "pointerdown" && event.button % 2 === 0 && isListening()) {
        game.press(event.clientX, event.clientY, event.button === 2);
      } else if (kind === "pointerup" && event.button === 0) game.release(event.clientX, event.clientY);
    });
  }
  onCanvas("pointerout", (event) => event.pointerType === "mouse" && game.point(-1, -1));
  onCanvas("pointerdown", () => game.is_typing() || canvas().focus());
  onCanvas("contextmenu", (event) => event.preventDefault());
  onCanvas("wheel", (event) => {
    event.preventDefault();
    game.scroll(event.deltaY / NOTCHES[event.deltaMode]);
  });

  const key = (event) => {
    const isForPage = document.querySelector("dialog").open || event.target instanceof HTMLButtonElement;
    if (event.type === "keyup") game.key(event);
    else if (!isForPage && !RESERVED.includes(event.key) && isListening() && game.key(event)) event.preventDefault();
    // The key for a quick save must not reload the page while the game waits for a file.
    else if (event.key === "F5" && !event.ctrlKey) event.preventDefault();
  };
  addEventListener("keydown", key);
  addEventListener("keyup", key);
  addEventListener("blur", () => game.release_keys());
  if (matchMedia("(pointer: coarse)").matches) game.expect_finger();
}

/** Sound may begin only in answer to the player, and stops while the page is out of sight. */
export function followAttention(startSound, leave) {
  let isAllowed = false;
  const allow = () => {
    if (isAllowed || navigator.userActivation?.hasBeenActive === false) return;
    isAllowed = true;
    startSound();
  };
  for (const kind of ["pointerup", "touchend", "keydown"]) addEventListener(kind, allow);
  if (navigator.userActivation?.hasBeenActive) allow();
  addEventListener("pagehide", leave);
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) leave();
    else if (isAllowed) startSound();
  });
}
