// Searches for hints, with an engine and a Python of its own. It is sent the page's settings, then
// a setup, and then questions.

import { boot } from "./boot.js";
import { HintSearcher } from "./engine.js";

let isBooted = false;
let searcher;
let work = Promise.resolve();

async function take(message) {
  if (!isBooted) {
    await boot(message, undefined, true);
    isBooted = true;
  } else if (!searcher) {
    searcher = new HintSearcher(message);
  } else {
    const answer = searcher.answer(message);
    if (answer) postMessage(answer);
  }
}

onmessage = ({ data }) => {
  work = work.then(() => take(data)).catch(reportError);
};
