// What the page shows round the game: the loading bar, and the buttons over its menus.

import { canvas } from "./canvas.js";
import { progress, retryNow } from "./downloads.js";
import { isStorageBroken } from "./storage.js";

const status = document.getElementById("status");
const [bar, message, retry] = ["progress", "p", "button"].map((kind) => status.querySelector(kind));
let shownLanguage;

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function showLanguage(language) {
  if (language === shownLanguage || !footlight.settings.words[language]) return;
  footlight.language = shownLanguage = language;
  document.documentElement.lang = language.replace("_", "-");
  for (const element of document.querySelectorAll("[data-text]")) {
    element.textContent = footlight.say(element.dataset.text);
  }
  document.body.dir = /\p{Script=Arabic}|\p{Script=Hebrew}/u.test(footlight.say("Saves")) ? "rtl" : "ltr";
}

/** `share` is how far the loading has got, if that is known better than the downloads know it. */
export function showLoading(share) {
  if (footlight.hasStopped) return;
  const { received, size, hasFailed } = progress();
  status.hidden = false;
  bar.value = share ?? received / (size || 1);
  bar.hidden = hasFailed;
  retry.hidden = !hasFailed;
  const text = hasFailed ? "Part of the game could not be fetched. Check the connection." : "Loading…";
  setText(message, footlight.say(text));
}

/** From now on, any waiting is shown over the game's picture. */
export function hideLoading() {
  status.hidden = true;
  status.className = "over-game";
}

export function showButtons(areShown) {
  document.getElementById("bar").hidden = !areShown;
  document.getElementById("warning").hidden = !areShown || !isStorageBroken();
}

export function showFailure(error) {
  console.error(error);
  const text = footlight.say("The game cannot go on: {cause}");
  footlight.stop(text.replace("{cause}", () => error.message ?? error), true);
}

/** Keeps the browser and the game's own option in step. Gives what to call on each frame. */
export function followFullScreen(game) {
  const button = document.getElementById("full-screen");
  let isOn = false;
  const notice = () => (game.full_screen = isOn = Boolean(document.fullscreenElement));
  const follow = () => {
    if (game.full_screen === isOn) return;
    isOn = game.full_screen;
    const change = async () => {
      await (isOn ? document.documentElement.requestFullscreen() : document.exitFullscreen());
      // Esc skips a scene. Where this is granted, it has to be held to leave full screen.
      if (isOn) navigator.keyboard?.lock(["Escape"]).catch(() => {});
    };
    change().catch(notice);
  };
  document.addEventListener("fullscreenchange", notice);
  button.hidden = !document.fullscreenEnabled;
  button.onclick = () => {
    game.full_screen = !isOn;
    follow();
    canvas().focus();
  };
  return follow;
}

retry.onclick = () => {
  retryNow();
  canvas().focus();
};
