// The audio worklet. It empties a SampleRing of src/platform/browser/page_speakers.cpp.

const [read, written] = [0, 1];

class Playback extends AudioWorkletProcessor {
  #counts;
  #samples;

  /** @param {{ processorOptions: { memory: SharedArrayBuffer, address: number, length: number } }} options */
  constructor({ processorOptions: { memory, address, length } }) {
    super();
    this.#counts = new Uint32Array(memory, address, 2);
    this.#samples = new Float32Array(memory, address + this.#counts.byteLength, length);
  }

  /** @param {Float32Array[][]} _inputs @param {Float32Array[][]} outputs */
  process(_inputs, [[left, right]]) {
    const first = Atomics.load(this.#counts, read);
    const frames = Math.min(left.length, ((Atomics.load(this.#counts, written) - first) >>> 0) / 2);
    for (let frame = 0; frame < frames; frame++) {
      const at = (first + 2 * frame) % this.#samples.length;
      left[frame] = this.#samples[at];
      right[frame] = this.#samples[at + 1];
    }
    Atomics.add(this.#counts, read, 2 * frames);
    return true;
  }
}

registerProcessor("playback", Playback);
