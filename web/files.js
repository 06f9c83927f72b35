// The game's files, which lie in bundles. `src/tools/pack/web.rs` writes their catalogue.

import { download, downloadAtOnce, downloadPacked } from "./downloads.js";
import { inflate } from "./engine.js";

/** Past this, the bundles that were wanted longest ago are let go. */
const MOST_BYTES = 192 << 20;
/** Of sound that is fetched before it is needed, for each change of scene. */
const MOST_BYTES_AHEAD = 16 << 20;

let catalogue;
let files;
let isPatient = false;
/** By number, the one that was wanted longest ago first. */
const held = new Map();
const coming = new Map();
let expected = [];
let isFetchingAhead = false;

/**
 * Resolves once the game can be opened in a language. If `waits` is set, a file is never late: the
 * reading of it waits.
 */
export async function openFiles(settings, language, waits) {
  catalogue = JSON.parse(new TextDecoder().decode(await downloadPacked(...settings.catalogue)));
  files = new Map(Object.entries(catalogue.files));
  isPatient = waits;
  await Promise.all([...catalogue.start.map(fetchBundle), fetchLanguage(await language)]);
}

export function fetchLanguage(language) {
  return Promise.all((catalogue.languages[language] ?? []).map(fetchBundle));
}

function hold(number, bytes) {
  held.delete(number);
  held.set(number, bytes);
  return bytes;
}

function makeRoom() {
  let total = 0;
  for (const [number, bytes] of [...held].reverse()) {
    if (total > MOST_BYTES && !catalogue.start.includes(number)) held.delete(number);
    total += bytes.length;
  }
}

async function fetchBundle(number) {
  if (held.has(number)) return held.get(number);
  if (!coming.has(number)) coming.set(number, download(...catalogue.bundles[number]));
  const bytes = await coming.get(number);
  coming.delete(number);
  makeRoom();
  return hold(number, bytes);
}

export const listFiles = () => [...files.keys()];
export const hasFile = (path) => files.has(path);
export const sizeOf = (path) => files.get(path)[3];

/** Whether a file is at hand. If not, it is sent for. */
export function fetchFile(path) {
  const [number] = files.get(path);
  if (held.has(number)) return Boolean(hold(number, held.get(number)));
  if (!isPatient && !coming.has(number)) fetchBundle(number);
  return isPatient;
}

export function readFile(path) {
  const [number, offset, length, size] = files.get(path);
  if (!held.has(number)) makeRoom();
  const bundle = hold(number, held.get(number) ?? downloadAtOnce(...catalogue.bundles[number]));
  const stored = bundle.subarray(offset, offset + length);
  return length === size ? stored : inflate(stored);
}

/** A film is a bundle of its own. Undefined if the file is none. */
export function filmAt(path) {
  if (!Object.hasOwn(catalogue.films, path)) return undefined;
  const [number] = files.get(path);
  return { ...catalogue.films[path], address: catalogue.bundles[number][0], fetchWhole: () => fetchBundle(number) };
}

/** These come one at a time, so that what the game is waiting for has the line to itself. */
export async function expectScenes(scenes, voiceLanguage) {
  const [here, ...near] = scenes;
  const heardIn = (scene) => ["", voiceLanguage].flatMap((language) => catalogue.heard[scene]?.[language] ?? []);
  let bytes = 0;
  expected = [...new Set([here, ...near, ""].flatMap(heardIn).concat(...Object.values(catalogue.languages)))];
  expected = expected.filter((number) => (bytes += catalogue.bundles[number][1]) <= MOST_BYTES_AHEAD);
  if (isFetchingAhead) return;
  isFetchingAhead = true;
  while (expected.length > 0) await fetchBundle(expected.shift());
  isFetchingAhead = false;
}
