// Starts Pyodide, and shows it the game's files under /game.

import { listFiles, readFile, sizeOf } from "./files.js";
import { loadPyodide } from "./pyodide.js";

let pyodide;
const modules = new Map();

export class UnsupportedError extends Error {}

/** `fetchPart` gives one of Pyodide's files. Its loader would fetch them with no retry. */
export async function startPython(fetchPart) {
  const names = ["pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json"];
  const [script, code, library, lock] = await Promise.all(names.map(fetchPart));
  if (!WebAssembly.validate(code)) throw new UnsupportedError("WebAssembly 3");
  const blob = (bytes, type) => new Blob([bytes], { type });
  const { default: createPyodideModule } = await import(URL.createObjectURL(blob(script, "text/javascript")));

  // The loader takes no option for its WebAssembly, so its one request for that is answered here.
  const realFetch = globalThis.fetch;
  globalThis.fetch = async (address, ...rest) =>
    String(address).endsWith("/pyodide.asm.wasm")
      ? new Response(blob(code, "application/wasm"))
      : realFetch(address, ...rest);
  try {
    pyodide = await loadPyodide({
      indexURL: new URL(".", import.meta.url).href,
      createPyodideModule,
      stdLibURL: URL.createObjectURL(blob(library, "application/zip")),
      lockFileContents: JSON.parse(new TextDecoder().decode(lock)),
      env: { PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1" },
      stdin: () => null,
      stderr: (line) => console.log(line),
    });
  } finally {
    globalThis.fetch = realFetch;
  }
}

/** A file is fetched only if a script reads it. */
export function mountFiles() {
  const { FS } = pyodide;
  for (const path of listFiles()) {
    FS.mkdirTree(`/game/${path}`.replace(/\/[^/]*$/, ""));
    const node = FS.create(`/game/${path}`, 0o444);
    let contents;
    node.usedBytes = sizeOf(path);
    Object.defineProperty(node, "contents", {
      get: () => (contents ??= readFile(path).slice()),
      set: (bytes) => (contents = bytes),
    });
  }
}

export function runPython(code) {
  pyodide.runPython(code, { globals: pyodide.toPy({}) });
}

export function callPython(module, name, ...values) {
  const key = `${module}.${name}`;
  if (!modules.has(key)) modules.set(key, pyodide.pyimport(`footlight.${module}`)[name].copy());
  return modules.get(key)(...values);
}
