// WebGPU for src/gpu/browser/. The program numbers its objects, and sends its calls in batches.
import { messageOf } from "./bridge.js";

/** @typedef {[result: number, target: number, method: string, values: unknown[]]} Call */

/** One device. A batch calls `present` and `release` on it as object 0. */
class Session {
  #canvas;
  #device;
  #onPresent;
  /** @type {Map<number, any>} */
  #objects = new Map();
  /** @type {Promise<unknown>} */
  #latest = Promise.resolve();
  /** @type {(error: Error) => void} */
  #fail = () => {};
  /** @type {Promise<string>} Gives the reason for a loss, or throws any other first error. */
  failure;

  /** @param {GPUDevice} device @param {HTMLCanvasElement} canvas @param {() => void} onPresent */
  constructor(device, canvas, onPresent) {
    this.#canvas = canvas;
    this.#device = device;
    this.#onPresent = onPresent;
    this.#objects.set(0, this).set(1, device).set(2, device.queue);
    this.failure = new Promise((resolve, reject) => {
      this.#fail = reject;
      device.lost.then((loss) => resolve(`the GPU was lost: ${loss.message}`));
    });
    device.addEventListener("uncapturederror", ({ error }) => {
      if (error instanceof GPUOutOfMemoryError) this.#fail(new Error(`the GPU is out of memory: ${error.message}`));
      else this.#refuse(error.message);
    });
  }

  /**
   * Does `work` after the batches so far, which may be waiting for a pipeline.
   * @template T
   * @param {() => T | Promise<T>} work
   */
  inTurn(work) {
    const done = this.#latest.then(work);
    this.#latest = done.catch((error) => this.#refuse(messageOf(error)));
    return done;
  }

  /** @param {Call[]} calls @param {Uint8Array} bytes */
  async run(calls, bytes) {
    for (const [result, target, method, values] of calls) {
      // A pipeline is first used as the target of a call, or as the one argument of `setPipeline`.
      const filled = this.#filled(values, bytes);
      let object = this.#objects.get(target);
      if (object instanceof Promise) object = await object;
      if (filled[0] instanceof Promise) filled[0] = await filled[0];
      const made = object[method](...filled);
      if (result === 0) continue;
      this.#objects.set(result, made);
      if (!(made instanceof Promise)) continue;
      made.then(
        (pipeline) => this.#objects.has(result) && this.#objects.set(result, pipeline),
        (error) => this.#refuse(messageOf(error)),
      );
    }
  }

  /** @param {number} number @param {number} size */
  async read(number, size) {
    // In an object, or the next batch would wait for the mapping too.
    const { buffer, mapped } = await this.inTurn(() => {
      const buffer = this.#objects.get(number);
      return { buffer, mapped: buffer.mapAsync(GPUMapMode.READ, 0, size) };
    });
    await mapped;
    const bytes = new Uint8Array(buffer.getMappedRange(0, size)).slice();
    buffer.unmap();
    return bytes;
  }

  attach() {
    const format = navigator.gpu.getPreferredCanvasFormat();
    const usage = GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT;
    this.#context().configure({ device: this.#device, format, usage });
    return format;
  }

  /** @param {GPUTexture} texture */
  present(texture) {
    const { width, height } = texture;
    if (this.#canvas.width !== width || this.#canvas.height !== height) Object.assign(this.#canvas, { width, height });
    const encoder = this.#device.createCommandEncoder();
    encoder.copyTextureToTexture({ texture }, { texture: this.#context().getCurrentTexture() }, [width, height]);
    this.#device.queue.submit([encoder.finish()]);
    this.#onPresent();
  }

  /** @param {number[]} numbers */
  release(numbers) {
    for (const number of numbers) {
      // The garbage collector does not know how much memory a buffer or a texture holds.
      this.#objects.get(number)?.destroy?.();
      this.#objects.delete(number);
    }
  }

  finish() {
    return this.inTurn(() => this.#device.queue.onSubmittedWorkDone());
  }

  close() {
    return this.inTurn(() => this.#device.destroy());
  }

  #context() {
    return /** @type {GPUCanvasContext} */ (this.#canvas.getContext("webgpu"));
  }

  /** @param {string} message */
  #refuse(message) {
    this.#fail(new Error(`the GPU refused a call: ${message}`));
  }

  /**
   * Puts objects in place of {"$": number}, and bytes in place of {"@": [start, end]}.
   * @param {any} value
   * @param {Uint8Array} bytes
   * @returns {any}
   */
  #filled(value, bytes) {
    if (typeof value !== "object") return value;
    if ("$" in value) return this.#objects.get(value.$);
    if ("@" in value) return bytes.subarray(...value["@"]);
    for (const key in value) value[key] = this.#filled(value[key], bytes);
    return value;
  }
}

export function findAdapter() {
  return navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {() => void} onPresent
 * @returns {import("./bridge.js").Service}
 */
export function gpuService(canvas, onPresent) {
  /** @type {Record<number, Session>} */
  const sessions = {};
  let opened = 0;
  return {
    async open() {
      const adapter = await findAdapter();
      if (!adapter) throw new Error("the browser offers no GPU");
      const timed = adapter.features.has("timestamp-query");
      const device = await adapter.requestDevice({ requiredFeatures: timed ? ["timestamp-query"] : [] });
      sessions[++opened] = new Session(device, canvas, onPresent);
      const { vendor, architecture, description, isFallbackAdapter } = adapter.info;
      const software = isFallbackAdapter || architecture === "swiftshader";
      const name = description || `${vendor} ${architecture}`.trim() || "WebGPU";
      // Timestamps count nanoseconds.
      return `${opened} ${Number(software)} ${Number(timed)} ${name}`;
    },
    run(bytes, number, calls) {
      const session = sessions[number];
      return session.inTurn(() => session.run(calls, bytes));
    },
    read: (_, number, buffer, size) => sessions[number].read(buffer, size),
    attach: (_, number) => sessions[number].attach(),
    failure: (_, number) => sessions[number].failure,
    finish: (_, number) => sessions[number].finish(),
    async close(_, number) {
      await sessions[number].close();
      delete sessions[number];
    },
  };
}
