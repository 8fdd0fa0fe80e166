// Downloads a program, and runs its `main` on a worker.
import { Bridge, messageOf } from "./bridge.js";

const wasmPageBytes = 1 << 16;
const leastMegabytes = 256;

// It is all reserved at the start, so that it never grows under running threads. Systems commit only what is touched,
// but phones refuse to reserve much.
export function reserveMemory() {
  for (let megabytes = 2048; megabytes >= leastMegabytes; megabytes /= 2) {
    const pages = (megabytes * 2 ** 20) / wasmPageBytes;
    try {
      return new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true });
    } catch {
      // Less may do.
    }
  }
  throw new Error(`The browser cannot spare ${leastMegabytes} MB of memory. Close some tabs and try again.`);
}

/** Compiles as it arrives. @param {string} name @param {(bytes: number) => void} onProgress */
export async function download(name, onProgress) {
  let received = 0;
  const counter = new TransformStream({
    transform(part, next) {
      received += part.length;
      onProgress(received);
      next.enqueue(part);
    },
  });
  try {
    const [response, script] = await Promise.all([fetch(`${name}.wasm`), import(`../${name}.js`)]);
    if (!response.ok || !response.body) throw new Error(`the host answered ${response.status}`);
    // Not every host knows the type.
    const typed = new Response(response.body.pipeThrough(counter), { headers: { "Content-Type": "application/wasm" } });
    return { start: script.default, code: await WebAssembly.compileStreaming(typed) };
  } catch (error) {
    throw new Error(`Cannot load ${name}.wasm: ${messageOf(error)}`);
  }
}

export class Program {
  /** @type {Map<string, ArrayBuffer>} */
  #early = new Map();
  /** @type {any} Emscripten's Module, once it runs. */
  #module;

  /**
   * Puts a file where the program can read it, and returns its path.
   * @param {string} name
   * @param {ArrayBuffer} bytes
   */
  addFile(name, bytes) {
    const path = `/files/${name.replaceAll("/", "_")}`;
    if (this.#module) this.#module.FS.writeFile(path, new Uint8Array(bytes), { canOwn: true });
    else this.#early.set(name, bytes);
    return path;
  }

  /**
   * Gives its exit status, or throws if it crashes.
   * @param {Awaited<ReturnType<typeof download>>} downloaded
   * @param {{ words: string[], memory: WebAssembly.Memory, services: Record<string, import("./bridge.js").Service>,
   *           print: (line: string) => void, printErr: (line: string) => void }} options
   * @returns {Promise<number>}
   */
  run({ start, code }, { words, memory, services, print, printErr }) {
    const bridge = new Bridge(memory, services);
    return new Promise((resolve, reject) => {
      const crash = () => reject(new Error("The program has crashed. What it had saved is kept."));
      // A trap on a worker is thrown again on this thread.
      addEventListener("error", crash);
      start({
        arguments: words,
        wasmMemory: memory,
        onCall: bridge.onCall,
        print,
        printErr,
        /** @param {WebAssembly.Imports} imports @param {(made: WebAssembly.Instance, code: unknown) => void} then */
        instantiateWasm(imports, then) {
          WebAssembly.instantiate(code, imports).then((made) => then(made, code), reject);
          return {};
        },
        preRun: (/** @type {any} */ module) => {
          this.#module = module;
          bridge.program = module;
          module.FS.mkdir("/files");
          for (const [name, bytes] of this.#early) this.addFile(name, bytes);
          this.#early.clear();
        },
        onAbort: crash,
        onExit(/** @type {number} */ status) {
          bridge.program = undefined;
          resolve(status);
        },
      }).catch(reject);
    });
  }
}
