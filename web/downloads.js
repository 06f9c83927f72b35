// Fetches the site's files. One that fails is tried again, and its promise waits however long
// that takes.

/** Milliseconds before each new try. After the last, the player is told, and tries go on slowly. */
const PAUSES = [300, 1000, 2500];
const SLOW_PAUSE = 15000;
/** A download that brings nothing for so long has failed. */
const PATIENCE = 20000;

/** Those under way, and those that have ended since there were last none. */
let downloads = [];
let wakers = [];

export const addressOf = (path) => new URL(`../${path}`, import.meta.url).href;

async function attempt(path, download) {
  const stopper = new AbortController();
  let timer = setTimeout(() => stopper.abort(), PATIENCE);
  try {
    const cache = download.failures ? "reload" : "default";
    const response = await fetch(addressOf(path), { signal: stopper.signal, cache });
    if (!response.ok) throw new Error(`status ${response.status}`);
    const bytes = new Uint8Array(download.size);
    const reader = response.body.getReader();
    for (let part; !(part = await reader.read()).done; ) {
      bytes.set(part.value, download.received);
      download.received += part.value.length;
      clearTimeout(timer);
      timer = setTimeout(() => stopper.abort(), PATIENCE);
    }
    // A hotel's sign-in page, for one, comes with status 200.
    if (download.received !== download.size) throw new Error("it is of the wrong size");
    return bytes;
  } finally {
    clearTimeout(timer);
    stopper.abort();
  }
}

export async function download(path, size) {
  const download = { size, received: 0, failures: 0, isDone: false };
  if (downloads.every((other) => other.isDone)) downloads = [];
  downloads.push(download);
  for (;;) {
    try {
      const bytes = await attempt(path, download);
      download.isDone = true;
      return bytes;
    } catch (error) {
      console.warn(`${path} could not be fetched: ${error.message}`);
      download.received = 0;
      const pause = PAUSES[download.failures++] ?? SLOW_PAUSE;
      await new Promise((resolve) => {
        wakers.push(resolve);
        setTimeout(resolve, pause);
      });
    }
  }
}

/** The same for a zlib stream. */
export async function downloadPacked(path, size) {
  const stream = new Blob([await download(path, size)]).stream();
  const unpacked = new Response(stream.pipeThrough(new DecompressionStream("deflate")));
  return new Uint8Array(await unpacked.arrayBuffer());
}

/** Holds everything up until the file has come, for a caller that cannot wait in any other way. */
export function downloadAtOnce(path, size) {
  for (let failures = 0; ; failures++) {
    try {
      const request = new XMLHttpRequest();
      request.open("GET", addressOf(path), false);
      // A page may ask for only text in this way. In this encoding, each letter is one byte.
      request.overrideMimeType("text/plain; charset=x-user-defined");
      request.send();
      const text = request.responseText;
      if (request.status !== 200 || text.length !== size) throw new Error(`status ${request.status}`);
      const bytes = new Uint8Array(size);
      for (let index = 0; index < size; index++) bytes[index] = text.charCodeAt(index);
      return bytes;
    } catch (error) {
      if (failures === PAUSES.length) throw error;
    }
  }
}

export function retryNow() {
  for (const download of downloads) download.failures = Math.min(download.failures, 1);
  for (const wake of wakers.splice(0)) wake();
}

export function progress() {
  const sum = (field) => downloads.reduce((total, download) => total + download[field], 0);
  const waiting = downloads.filter((download) => !download.isDone);
  return {
    received: sum("received"),
    size: sum("size"),
    isBusy: waiting.length > 0,
    hasFailed: waiting.some((download) => download.failures > PAUSES.length && !download.received),
  };
}

addEventListener("online", retryNow);
