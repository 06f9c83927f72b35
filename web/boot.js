// Brings up the engine, Python and the game's files, for the page or for the hints' worker.

import { downloadPacked } from "./downloads.js";
import init from "./engine.js";
import { openFiles } from "./files.js";
import { mountFiles, startPython } from "./python.js";

const ENGINE = new URL(".", import.meta.url).pathname.split("/").at(-2);

/** `language` may be a promise, and `waits` is as for `openFiles`. */
export async function boot(settings, language, waits) {
  const fetchPart = (name) => downloadPacked(`${ENGINE}/${name}.zlib`, settings.engine[`${name}.zlib`]);
  await Promise.all([
    startPython(fetchPart),
    fetchPart("engine.wasm").then((code) => init({ module_or_path: code })),
    openFiles(settings, language, waits),
  ]);
  mountFiles();
}

/** How many bytes that takes. */
export function bootBytes(settings) {
  const parts = Object.entries(settings.engine).filter(([name]) => name.endsWith(".zlib"));
  return parts.reduce((total, [, size]) => total + size, settings.catalogue[1] + settings.startBytes);
}
