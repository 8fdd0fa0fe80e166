// Saves for src/store/browser/indexed_store.cpp.
import { joined } from "./bridge.js";
import { listSaves, recordsOf, resultOf, transact } from "./database.js";

// After a reload, the page before may not yet have let go.
const claimPatienceMs = 3000;

/** @param {ArrayBuffer[]} fields Each goes as 32 bits of length and its bytes. */
function packed(fields) {
  return joined(
    fields.flatMap((field) => [new Uint8Array(Uint32Array.of(field.byteLength).buffer), new Uint8Array(field)]),
  );
}

/** @param {Uint8Array} bytes @returns {ArrayBuffer[]} Copies. */
function unpacked(bytes) {
  const lengths = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const fields = [];
  for (let at = 0; at < bytes.length; ) {
    const end = at + 4 + lengths.getUint32(at, true);
    fields.push(bytes.slice(at + 4, end).buffer);
    at = end;
  }
  return fields;
}

/**
 * @param {IDBObjectStore} records
 * @param {IDBKeyRange} range
 * @returns {Promise<ArrayBuffer[]>} Keys and values in turn.
 */
async function pairsIn(records, range) {
  const [keys, values] = await Promise.all([resultOf(records.getAllKeys(range)), resultOf(records.getAll(range))]);
  return keys.flatMap((key, i) => [/** @type {ArrayBuffer[]} */ (key)[1], values[i]]);
}

/** @param {IDBObjectStore} records @param {string} name @param {ArrayBuffer[]} pairs */
function putPairs(records, name, pairs) {
  for (let i = 0; i < pairs.length; i += 2) records.put(pairs[i + 1], [name, pairs[i]]);
}

/**
 * @param {string} program Is noted in its saves' labels.
 * @returns {import("./bridge.js").Service}
 */
export function storageService(program) {
  /** @type {Map<string, () => Promise<unknown>>} How to let go of each claim. */
  const claims = new Map();

  return {
    async version(_, name) {
      const label = await transact("readonly", ({ labels }) => resultOf(labels.get(name)));
      return label ? String(label.version) : "";
    },

    async list(_, folder) {
      const start = `${folder.replace(/\/+$/, "")}/`;
      const names = (await listSaves()).map(({ name }) => name);
      return names.filter((name) => name.startsWith(start) && !name.includes("/", start.length)).join("\0");
    },

    read(key, name, whole) {
      const range = whole ? recordsOf(name) : IDBKeyRange.only([name, key.slice().buffer]);
      return transact("readonly", async ({ labels, records }) => {
        const label = await resultOf(labels.get(name));
        return packed([new TextEncoder().encode(String(label?.stamp ?? 0)).buffer, ...(await pairsIn(records, range))]);
      });
    },

    commit(changes, name, anew, erasedBytes) {
      return transact("readwrite", async ({ labels, records }) => {
        const before = await resultOf(labels.get(name));
        if (!before && !anew) throw new Error("it has been deleted");
        if (before && anew?.keepOld) {
          const spare = `${name}.damaged`;
          records.delete(recordsOf(spare));
          putPairs(records, spare, await pairsIn(records, recordsOf(name)));
          labels.put({ ...before, name: spare });
        }
        if (anew) records.delete(recordsOf(name));
        for (const key of unpacked(changes.subarray(0, erasedBytes))) records.delete([name, key]);
        putPairs(records, name, unpacked(changes.subarray(erasedBytes)));
        const stamp = Math.max(Date.now(), (before?.stamp ?? 0) + 1);
        labels.put({ name, version: (anew ?? before).version, stamp, program });
        return String(stamp);
      });
    },

    async keep(bytes, name) {
      await transact("readwrite", ({ preferences }) => preferences.put(bytes.slice(), name));
    },

    kept: (_, name) => transact("readonly", ({ preferences }) => resultOf(preferences.get(name))),

    claim(_, name) {
      return new Promise((granted, refused) => {
        const lock = new URL(`../#${name}`, import.meta.url).href;
        /** @type {Promise<unknown>} */
        const held = navigator.locks.request(lock, { signal: AbortSignal.timeout(claimPatienceMs) }, () => {
          granted(undefined);
          return new Promise((letGo) => {
            claims.set(name, () => {
              letGo(undefined);
              return held;
            });
          });
        });
        held.catch(() => refused(new Error("another tab is writing to it")));
      });
    },

    async release(_, name) {
      const letGo = claims.get(name);
      claims.delete(name);
      await letGo?.();
    },
  };
}
