// This site's IndexedDB. "labels" has a Label for each save, "records" its values under [name, key], "preferences" the
// programs' settings, and "files" the file that was last chosen on the landing page.

/** @typedef {{ name: string, version: number, stamp: number, program: string }} Label `stamp` is its time, in ms. */

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
export function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function open() {
  // Sites in different folders of one host share its storage.
  const request = indexedDB.open(`talus ${new URL("..", import.meta.url).pathname}`, 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("labels", { keyPath: "name" });
    request.result.createObjectStore("records");
    request.result.createObjectStore("preferences");
    request.result.createObjectStore("files");
  };
  return resultOf(request);
}

/**
 * Does `work` in one transaction: all of it lasts, or none.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(tables: Record<string, IDBObjectStore>) => T | Promise<T>} work
 */
export async function transact(mode, work) {
  database ??= open();
  const names = ["labels", "records", "preferences", "files"];
  const transaction = (await database).transaction(names, mode, { durability: "strict" });
  const ended = new Promise((resolve) => {
    transaction.oncomplete = () => resolve(true);
    transaction.onabort = () => resolve(false);
  });
  let cause;
  try {
    const result = await work(Object.fromEntries(names.map((name) => [name, transaction.objectStore(name)])));
    if (await ended) return result;
  } catch (error) {
    cause = error;
    if (!transaction.error) transaction.abort();
  }
  cause = transaction.error ?? cause;
  const isFull = cause instanceof DOMException && cause.name === "QuotaExceededError";
  throw isFull ? new Error("the browser's storage for this site is full; what was saved before is kept") : cause;
}

/** @param {string} name */
export function recordsOf(name) {
  // Arrays sort after keys of every other kind.
  return IDBKeyRange.bound([name], [name, []]);
}

/** @returns {Promise<Label[]>} The latest first. */
export async function listSaves() {
  const labels = await transact("readonly", ({ labels }) => resultOf(labels.getAll()));
  return labels.sort((one, other) => other.stamp - one.stamp);
}

/** @param {string} name */
export function deleteSave(name) {
  return transact("readwrite", ({ labels, records }) => {
    labels.delete(name);
    records.delete(recordsOf(name));
  });
}

/** Keeps a file, in place of the last, for the next page to open. @param {File} file */
export async function keepFile(file) {
  const bytes = await file.arrayBuffer();
  await transact("readwrite", ({ files }) => {
    files.clear();
    files.put(bytes, file.name);
  });
}

/** @param {string} name @returns {Promise<ArrayBuffer | undefined>} */
export function keptFile(name) {
  return transact("readonly", ({ files }) => resultOf(files.get(name)));
}
