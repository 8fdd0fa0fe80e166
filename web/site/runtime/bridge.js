// The page's end of include/talus/core/detail/page.hpp. It answers the program's calls, and never waits for it.

/**
 * A method gets the call's bytes and then its arguments. The bytes are in shared memory, and last until it answers.
 * @typedef {Uint8Array | string | void} Answer
 * @typedef {Record<string, (bytes: Uint8Array, ...values: any[]) => Answer | Promise<Answer>>} Service
 * @typedef {{ _talus_answer_room(call: number, size: number): number,
 *             _talus_answer(call: number, failed: number): void }} Answerable
 */

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @param {Uint8Array[]} parts */
export function joined(parts) {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

export class Bridge {
  #memory;
  #services;
  /** @type {Answerable | undefined} */
  program;

  /** @param {WebAssembly.Memory} memory @param {Record<string, Service>} services */
  constructor(memory, services) {
    this.#memory = memory;
    this.#services = services;
  }

  /** @type {(call: number, request: number, requestSize: number, bytes: number, size: number) => Promise<void>} */
  onCall = async (call, request, requestSize, bytes, size) => {
    let answer;
    let failed = 0;
    try {
      // A decoder takes no shared memory.
      const [name, ...values] = JSON.parse(decoder.decode(this.#view(request, requestSize).slice()));
      const [service, method] = name.split(".");
      answer = await this.#services[service][method](this.#view(bytes, size), ...values);
    } catch (error) {
      answer = messageOf(error);
      failed = 1;
    }
    if (!this.program) return;
    const written = answer instanceof Uint8Array ? answer : encoder.encode(answer ?? "");
    this.#view(this.program._talus_answer_room(call, written.length), written.length).set(written);
    this.program._talus_answer(call, failed);
  };

  /** @param {number} address @param {number} size */
  #view(address, size) {
    return new Uint8Array(this.#memory.buffer, address, size);
  }
}
