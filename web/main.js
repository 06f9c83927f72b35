// Starts the game in its page, and plays it frame by frame.

import { boot, bootBytes } from "./boot.js";
import { canvas, canvasSize, openDisplay } from "./canvas.js";
import { progress } from "./downloads.js";
import { WebGame, systemLanguage } from "./engine.js";
import { fetchLanguage } from "./files.js";
import { isFilmLate, pauseFilms } from "./films.js";
import { followAttention, listen } from "./input.js";
import * as page from "./page.js";
import { playtester } from "./playtests.js";
import { UnsupportedError } from "./python.js";
import { offerSaves } from "./saves.js";
import { openStorage, readStored } from "./storage.js";
import { followTyping } from "./typing.js";

/** Milliseconds for which the game may wait for a file before the player is shown that it does. */
const QUIET_WAIT = 500;

const { settings } = footlight;
const nextFrame = () => new Promise(requestAnimationFrame);

function storedLanguage() {
  try {
    return JSON.parse(readStored("options.json")).text_language;
  } catch {
    return undefined;
  }
}

async function load() {
  // A playtest's saves must not push out a player's.
  const storage = openStorage(`footlight/${settings.id}${footlight.test ? "/test" : ""}`);
  const language = storage.then(() => {
    page.showLanguage(storedLanguage() ?? footlight.language);
    return footlight.language;
  });
  page.showLanguage(footlight.language);
  // The last tenth stands for starting Python.
  const show = () => page.showLoading(Math.min(1, (0.9 * progress().received) / bootBytes(settings)));
  const timer = setInterval(show, 100);
  try {
    await boot(settings, language, Boolean(footlight.test));
    // The page has only guessed the language. The engine also goes by script and region.
    await fetchLanguage(storedLanguage() ?? systemLanguage(settings.languages));
    return await openDisplay();
  } finally {
    clearInterval(timer);
  }
}

/** Resolves with a display once the browser has a device to give again. */
async function reopenDisplay() {
  for (let tries = 0; ; tries++) {
    try {
      return await openDisplay();
    } catch (error) {
      if (tries === 5) throw error;
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
  }
}

async function play(game) {
  let before = await nextFrame();
  let ranAt;
  // The first frame only finds out which files the title needs.
  game.resize(...canvasSize());
  game.frame(0);
  const isWaiting = () => ranAt === undefined || before - ranAt > QUIET_WAIT;
  listen(game, () => !isWaiting());
  followAttention(
    () => game.start_sound(),
    () => {
      pauseFilms();
      game.leave();
    },
  );
  offerSaves((name, text) => game.upload(name, text));
  const followField = followTyping(game);
  const followFullScreen = page.followFullScreen(game);
  footlight.state = () => JSON.parse(game.state());

  let filmRanAt = before;
  for (;;) {
    const now = await nextFrame();
    if (canvas().isLost || game.has_lost_device()) game.use_display(await reopenDisplay());
    game.resize(...canvasSize());
    try {
      // Only time spent on files counts as waiting, and not that of a slow frame.
      if (game.frame((now - before) / 1000) || (ranAt !== undefined && !progress().isBusy)) ranAt = now;
    } catch (error) {
      // The event that tells of a lost device comes after the first error from it.
      await nextFrame();
      if (!canvas().isLost && !game.has_lost_device()) throw error;
    }
    before = now;

    if (!isFilmLate()) filmRanAt = now;
    if (isWaiting() || now - filmRanAt > QUIET_WAIT) page.showLoading(ranAt === undefined ? 1 : undefined);
    else page.hideLoading();
    page.showLanguage(game.language());
    followField();
    page.showButtons(ranAt !== undefined && game.is_paused());
    followFullScreen();
  }
}

try {
  const display = await load();
  if (footlight.test) {
    footlight.offerTests(playtester(display));
    page.hideLoading();
  } else {
    await play(new WebGame(display));
  }
} catch (error) {
  if (error instanceof UnsupportedError) footlight.lacks(error.message);
  else page.showFailure(error);
}
