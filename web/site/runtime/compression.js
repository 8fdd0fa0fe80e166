// DEFLATE for src/core/browser/compression_stream.cpp.
import { joined } from "./bridge.js";

// The streams work on this thread, so they are given a little at a time, and the page has its turn in between.
const sliceBytes = 1 << 14;
const longestTurnMs = 8;

/**
 * Fails with "refused" at a slice that the stream does not take, with "short" if it wants more, or with "large".
 * @param {CompressionStream | DecompressionStream} stream
 * @param {Uint8Array} bytes
 * @returns {Promise<{ output?: Uint8Array, failure?: "refused" | "short" | "large", given: number }>}
 */
async function pump(stream, bytes, maxBytes = Infinity) {
  const reader = stream.readable.getReader();
  const writer = stream.writable.getWriter();
  /** @type {Uint8Array[]} */
  const parts = [];
  let size = 0;
  const drained = (async () => {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      parts.push(next.value);
      size += next.value.length;
      if (size > maxBytes) return reader.cancel();
    }
  })().catch(() => {});
  let given = 0;
  /** @type {"refused" | "short" | undefined} */
  let failure = "refused";
  try {
    for (let turnStart = performance.now(); given < bytes.length; given += sliceBytes) {
      await writer.write(bytes.slice(given, given + sliceBytes));
      if (performance.now() - turnStart < longestTurnMs) continue;
      await new Promise((resume) => setTimeout(resume));
      turnStart = performance.now();
    }
    failure = "short";
    await writer.close();
    failure = undefined;
  } catch {
    // `failure` says how far it came.
  }
  await drained;
  if (size > maxBytes) return { failure: "large", given };
  return failure ? { failure, given } : { output: joined(parts), given };
}

/** @satisfies {import("./bridge.js").Service} */
export const compression = {
  /** @param {Uint8Array} bytes @param {CompressionFormat} format */
  async compress(bytes, format) {
    const { output } = await pump(new CompressionStream(format), bytes);
    if (!output) throw new Error("the browser cannot compress it");
    return output;
  },

  /** @param {Uint8Array} bytes @param {CompressionFormat} format @param {number} maxBytes */
  async expand(bytes, format, maxBytes) {
    // Browsers refuse bytes after the end of a stream, which files may have, so that end is found by bisection.
    for (let [least, most, length] = [0, bytes.length, bytes.length]; least <= most; length = (least + most) >> 1) {
      const tried = await pump(new DecompressionStream(format), bytes.subarray(0, length), maxBytes);
      if (tried.output) return tried.output;
      if (tried.failure === "large")
        throw new Error(`its compressed data inflates to more than the limit of ${maxBytes} bytes`);
      if (tried.failure === "short") least = length + 1;
      else [least, most] = [Math.max(least, tried.given), Math.min(length, tried.given + sliceBytes) - 1];
    }
    throw new Error("its compressed data is damaged or cut short");
  },
};
