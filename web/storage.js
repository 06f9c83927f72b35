// Saves and options. The engine reads a copy in memory, and each change goes on to IndexedDB.

const TABLE = "files";

const texts = new Map();
/** The names whose latest texts the database lacks. */
const unsaved = new Set();
let name;
let database;
let otherTabs;
let writing = Promise.resolve();
let hasFailed = false;

const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function connect() {
  const request = indexedDB.open(name, 1);
  request.onupgradeneeded = () => request.result.createObjectStore(TABLE);
  database = await outcome(request);
}

/** Many games may share one host, so each has a database of its own name. */
export async function openStorage(databaseName) {
  name = databaseName;
  try {
    await connect();
    const table = database.transaction(TABLE).objectStore(TABLE);
    const [names, values] = await Promise.all([outcome(table.getAllKeys()), outcome(table.getAll())]);
    names.forEach((name, index) => texts.set(name, values[index]));
    // Otherwise a tab would take a slot that another has filled for an empty one.
    otherTabs = new BroadcastChannel(name);
    otherTabs.onmessage = ({ data: [name, text] }) => texts.set(name, text);
  } catch (error) {
    console.warn(`nothing can be stored: ${error}`);
    // What is there has not been read, so it must not be written over.
    database = undefined;
    hasFailed = true;
  }
}

/** It begins before it returns, since the page may be closing. */
function writeUnsaved() {
  return new Promise((resolve, reject) => {
    const written = [...unsaved].map((name) => [name, texts.get(name)]);
    const transaction = database.transaction(TABLE, "readwrite", { durability: "strict" });
    for (const [name, text] of written) transaction.objectStore(TABLE).put(text, name);
    transaction.onabort = () => reject(transaction.error);
    transaction.oncomplete = () => {
      for (const [name, text] of written) if (texts.get(name) === text) unsaved.delete(name);
      resolve();
    };
    transaction.commit();
  });
}

export function store(name, text) {
  texts.set(name, text);
  if (!database) return;
  unsaved.add(name);
  otherTabs.postMessage([name, text]);
  // A browser may close the connection of a page that has been out of sight.
  const written = writeUnsaved().catch(() => connect().then(writeUnsaved));
  const noted = written.then(
    () => (hasFailed = false),
    () => (hasFailed = true),
  );
  writing = Promise.all([writing, noted]).then(() => {});
}

export const storedNames = () => [...texts.keys()];
export const readStored = (name) => texts.get(name);
export const allStored = () => writing;
export const isStorageBroken = () => hasFailed;
