// Headless Chromium on the built site, with WebGPU on the processor.
import assert from "node:assert/strict";
import { accessSync, constants, mkdirSync } from "node:fs";
import path from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { serve } from "../serve.js";

export const root = path.resolve(import.meta.dirname, "../..");
export const site = path.join(root, "build/web/site");
const pictures = path.join(root, "build/web/pictures");
// A loaded machine compiles the shaders in software for minutes. Nothing waits this long unless it fails.
const patienceMs = 240_000;
const quotaBytes = 4e6;
const framesInFlight = 3;

/** The sandbox with as little to draw as shows a world, and with its status lines. */
export const thrifty = "status=-&autosave=0&set=view_distance=40&set=detail_distance=14&set=day_length=0";

function findChromium() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const places = folders.flatMap((folder) => names.map((name) => path.join(folder, name)));
  for (const place of process.env.CHROMIUM ? [process.env.CHROMIUM] : places) {
    try {
      accessSync(place, constants.X_OK);
      return place;
    } catch {
      // The next may do.
    }
  }
  throw new Error("install Chromium, and put it on PATH or name it in CHROMIUM");
}

export function launch() {
  const webGpu = ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-webgpu-adapter=swiftshader"];
  return chromium.launch({
    executablePath: findChromium(),
    timeout: patienceMs,
    args: [...webGpu, "--use-angle=swiftshader", "--use-vulkan=swiftshader", "--disable-gpu-watchdog"],
  });
}

/**
 * One browser for the tests of a file. Returns what opens a tab in it, which is closed when its test ends.
 * @returns {(test: import("node:test").TestContext, options?: Parameters<typeof Visit.begin>[1]) => Promise<Visit>}
 */
export function sharedBrowser() {
  const browser = launch();
  after(async () => (await browser).close());
  return async (test, options) => {
    const visit = await Visit.begin(await browser, options);
    test.after(() => visit.end());
    return visit;
  };
}

/** A tab of a profile of its own, on a server of its own. */
export class Visit {
  /** @type {string[]} Errors and warnings in the console, and uncaught exceptions. */
  errors = [];
  /** @type {any[]} The lines of JSON that the program has printed since the page was loaded. */
  printed = [];
  /** @type {string[]} */
  log = [];
  /** @type {import("playwright-core").CDPSession | undefined} */
  #tools;

  /**
   * @param {import("playwright-core").Browser} browser
   * @param {{ headers?: boolean } & import("playwright-core").BrowserContextOptions} options Without `headers`, the
   *   site is also in a folder of its host.
   */
  static async begin(browser, { headers = true, ...options } = {}) {
    const server = await serve(site, headers ? {} : { base: "/someone/talus/", isolated: false });
    const context = await browser.newContext({ viewport: { width: 400, height: 225 }, ...options });
    context.setDefaultTimeout(patienceMs);
    const visit = new Visit(await context.newPage(), server);
    await visit.#setQuota(quotaBytes);
    return visit;
  }

  /** @param {import("playwright-core").Page} page @param {Awaited<ReturnType<typeof serve>>} server */
  constructor(page, server) {
    this.page = page;
    this.server = server;
    page.on("request", (request) => request.isNavigationRequest() && this.printed.splice(0));
    page.on("pageerror", (error) => this.errors.push(String(error.stack)));
    page.on("crash", () => this.errors.push("the tab crashed"));
    page.on("console", (message) => {
      const text = message.text();
      // WebGPU's complaints are only warnings.
      if (message.type() === "error" || message.type() === "warning") this.errors.push(text);
      else if (text.startsWith("{")) this.printed.push(JSON.parse(text));
      else this.log.push(text);
    });
  }

  /** The latest line. */
  get status() {
    return this.printed.at(-1);
  }

  /** @param {string} address */
  async open(address) {
    await this.page.goto(this.server.url + address, { waitUntil: "commit" });
  }

  /**
   * Runs `talus run` on a script, with no window, and returns the replies.
   * @param {string} script
   */
  async run(script) {
    await this.page.goto(this.server.url);
    await this.page.evaluate(async (text) => {
      const { keepFile } = await import(new URL("runtime/database.js", location.href).href);
      await keepFile(new File([text], "script.jsonl"));
    }, script);
    await this.open("sandbox.html?command=run&file=script.jsonl");
    await this.ending();
    return this.printed;
  }

  /** @returns {Promise<{ state?: string, text?: string }>} Nothing while a page loads. */
  #shown() {
    const read = () => ({ state: document.body.dataset.state, text: document.getElementById("message")?.textContent });
    return this.page.evaluate(read).catch(() => ({}));
  }

  /**
   * Waits for a line from now on that satisfies `holds`, and returns it.
   * @param {(status: any) => unknown} holds
   */
  async until(holds) {
    const earlier = new Set(this.printed);
    for (const deadline = Date.now() + patienceMs; Date.now() < deadline; await sleep(100)) {
      const found = this.printed.find((line) => !earlier.has(line) && holds(line));
      if (found) return found;
      const { state, text } = await this.#shown();
      if (state === "failed" || state === "ended" || this.errors.length > 0)
        assert.fail([`while waiting for ${holds}:`, text, ...this.errors, ...this.log].join("\n"));
    }
    assert.fail(`never ${holds}\nthe last status: ${JSON.stringify(this.status)}\n${this.log.join("\n")}`);
  }

  /** Leaves the site no room for another byte. */
  async fillStorage() {
    await this.#setQuota(1);
    // Chromium asks for the quota again only when a write is larger than the room that it knew of.
    const overflow = this.page.evaluate(async (bytes) => {
      const { keepFile } = await import(new URL("runtime/database.js", location.href).href);
      await keepFile(new File([new Uint8Array(bytes).map(() => 256 * Math.random())], "ballast"));
    }, quotaBytes);
    await assert.rejects(overflow, /is full/);
  }

  /** @param {number} quotaSize In bytes. */
  async #setQuota(quotaSize) {
    this.#tools ??= await this.page.context().newCDPSession(this.page);
    await this.#tools.send("Storage.overrideQuotaForOrigin", { origin: new URL(this.server.url).origin, quotaSize });
  }

  /** Waits for the program to end, and returns whether it did so well and what the page then says. */
  async ending() {
    await this.page.waitForSelector("[data-state=ended], [data-state=failed]", { state: "attached" });
    return this.#shown();
  }

  /**
   * Keeps a picture in build/web/pictures, and returns how many colours it has, at four bits a channel.
   * @param {string} name
   */
  async picture(name) {
    // A status line describes a frame that the GPU has yet to draw.
    if ((await this.#shown()).state === "playing")
      for (let frame = 0; frame < framesInFlight; frame++) await this.until(() => true);
    mkdirSync(pictures, { recursive: true });
    const png = await this.page.screenshot({ path: path.join(pictures, `${name}.png`), caret: "initial" });
    return this.page.evaluate(async (text) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0))]));
      const pen = new OffscreenCanvas(image.width, image.height).getContext("2d", { willReadFrequently: true });
      if (!pen) return 0;
      pen.drawImage(image, 0, 0);
      // The part that a HUD leaves clear.
      const { data } = pen.getImageData(0, 0, image.width * 0.6, image.height * 0.4);
      return new Set(new Uint32Array(data.buffer).map((color) => color & 0xf0f0f0)).size;
    }, png.toString("base64"));
  }

  async end() {
    await this.page.context().close();
    this.server.close();
    assert.deepEqual(this.errors, []);
  }
}
