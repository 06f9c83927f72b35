// Runs playtests, for a page that is opened as index.html?test.

import { canvasSize } from "./canvas.js";
import { WebPlaytests } from "./engine.js";
import { seekFilms } from "./films.js";
import { allStored } from "./storage.js";

const pause = () => new Promise((resolve) => setTimeout(resolve, 5));

function asDataAddress(png) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.readAsDataURL(new Blob([png], { type: "image/png" }));
  });
}

/** Gives the function that runs one. The last picture of each stays on the page. */
export function playtester(display) {
  let tests = new WebPlaytests(display);
  let last = Promise.resolve();

  // The first drawing opens the videos that are in the picture.
  async function draw() {
    tests.resize(...canvasSize());
    tests.draw();
    await seekFilms();
    tests.draw();
  }

  async function screenshot() {
    await draw();
    let png;
    while (!(png = tests.screenshot())) await pause();
    return asDataAddress(png);
  }

  async function run(text) {
    const result = { ok: true, message: "", state: null, files: {} };
    tests = tests.renewed();
    try {
      tests.begin(String(text));
      while (tests.run_line()) {
        while (tests.awaits_hint()) await pause();
        const file = tests.take_output();
        if (file) result.files[file.name] = file.text ?? (await screenshot());
      }
    } catch (failure) {
      if (typeof failure !== "string") throw failure;
      Object.assign(result, { ok: false, message: failure });
    }
    result.state = JSON.parse(tests.state());
    await Promise.all([draw(), allStored()]);
    return result;
  }

  return (text) => {
    const result = last.then(() => run(text));
    last = result.catch(() => {});
    return result;
  };
}
