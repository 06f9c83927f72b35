// Joins the engine to the page: fetches the files that it asks for, starts Pyodide, and passes on
// the pointer and the frames. The game's files lie in game/, and files.json lists them.

import init, { Downloads, start } from "./engine.js";
import { loadPyodide } from "./pyodide/pyodide.mjs";

const INDEX = ".footlight-index";
const canvas = document.querySelector("canvas");
const notice = document.querySelector("pre");

async function fetchFile(path) {
  const response = await fetch(`game/${path.split("/").map(encodeURIComponent).join("/")}`);
  if (!response.ok) throw new Error(`status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** Resolves once all that the engine has newly asked for has come, or failed to. */
function download(downloads, scripts) {
  const fetchOne = async (path) => {
    try {
      const bytes = await fetchFile(path);
      if (path.endsWith(".py")) scripts.set(path, bytes);
      downloads.deliver(path, bytes);
    } catch (error) {
      downloads.refuse(path, error.message);
    }
  };
  return Promise.all(downloads.take_requests().map(fetchOne));
}

function listen(game) {
  const pixel = (event) => {
    const box = canvas.getBoundingClientRect();
    const scale = canvas.width / box.width;
    return [(event.clientX - box.left) * scale, (event.clientY - box.top) * scale];
  };
  canvas.addEventListener("mousemove", (event) => game.point(...pixel(event)));
  canvas.addEventListener("mousedown", (event) => {
    game.click(...pixel(event), event.button, event.detail);
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
}

async function play() {
  const python = loadPyodide({ env: { PYTHONHASHSEED: "0" } });
  const [list, index] = await Promise.all([
    fetch("files.json").then((response) => response.json()),
    // Without an index the game still opens, once it has fetched everything.
    fetchFile(INDEX).catch(() => undefined),
    init(),
  ]);

  const downloads = new Downloads(list, index);
  const scripts = new Map();
  let opened;
  while (!(opened = downloads.open())) await download(downloads, scripts);

  const pyodide = await python;
  for (const [path, bytes] of scripts) {
    pyodide.FS.mkdirTree(`/game/${path}`.replace(/\/[^/]*$/, ""));
    pyodide.FS.writeFile(`/game/${path}`, bytes);
  }
  const game = await start(opened, pyodide, canvas);
  window.footlight = game;
  listen(game);

  let before = await new Promise(requestAnimationFrame);
  for (;;) {
    const now = await new Promise(requestAnimationFrame);
    if (game.frame((now - before) / 1000)) notice.textContent = "";
    download(downloads, scripts);
    before = now;
  }
}

play().catch((error) => {
  console.error(error);
  notice.textContent = `The game cannot go on: ${error}`;
});
