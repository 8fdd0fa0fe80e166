// Web Audio for src/platform/browser/page_speakers.cpp.

const gestures = ["keyup", "pointerup"];

// A browser plays nothing before the first key or click.
function firstGesture() {
  return new Promise((resolve) => {
    if (navigator.userActivation?.isActive) resolve(undefined);
    for (const type of gestures) addEventListener(type, resolve, { once: true, capture: true });
  });
}

/** @param {WebAssembly.Memory} memory @returns {import("./bridge.js").Service} */
export function speakersService(memory) {
  /** @type {Map<number, AudioContext | undefined>} By the address of the ring. */
  const playing = new Map();

  /** @param {number} address @param {number} length @param {number} sampleRate */
  async function play(address, length, sampleRate) {
    await firstGesture();
    if (!playing.has(address)) return;
    const context = new AudioContext({ sampleRate });
    playing.set(address, context);
    await context.audioWorklet.addModule(new URL("playback.js", import.meta.url));
    if (!playing.has(address)) return;
    const processorOptions = { memory: memory.buffer, address, length };
    const options = { numberOfInputs: 0, outputChannelCount: [2], processorOptions };
    new AudioWorkletNode(context, "playback", options).connect(context.destination);
    // Not every key counts as a gesture.
    for (const type of gestures) addEventListener(type, () => context.state === "suspended" && context.resume());
  }

  return {
    open(_, address, length, sampleRate) {
      if (!globalThis.AudioWorkletNode) throw new Error("this browser has no audio worklets");
      playing.set(address, undefined);
      play(address, length, sampleRate).catch((error) => console.warn(`talus: playing in silence (${error})`));
    },
    async close(_, address) {
      const context = playing.get(address);
      playing.delete(address);
      await context?.close();
    },
  };
}
