// Takes the player's text through a field that is not seen, so that input methods, pasting and a
// phone's keyboard all work as they do on any page.

import { canvas } from "./canvas.js";

/** Gives a function to call on each frame. */
export function followTyping(game) {
  const field = Object.assign(document.createElement("input"), { autocomplete: "off", spellcheck: false, tabIndex: -1 });
  field.autocapitalize = "off";
  Object.assign(field.style, { position: "fixed", left: "30%", top: "45%", opacity: 0, pointerEvents: "none" });
  document.body.append(field);

  const commit = () => {
    game.type_text(field.value, false);
    field.value = "";
  };
  field.oninput = (event) => (event.isComposing ? game.type_text(field.value, true) : commit());
  field.addEventListener("compositionend", commit);
  // A phone shows its keyboard only in answer to a touch.
  addEventListener("click", (event) => {
    if (event.target !== canvas() || !game.is_typing()) return;
    field.blur();
    field.focus();
  });

  return () => {
    const hasFocus = document.activeElement === field;
    if (game.is_typing() === hasFocus || document.querySelector("dialog").open) return;
    (hasFocus ? canvas() : field).focus();
  };
}
