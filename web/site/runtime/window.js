// The canvas as a window, for src/platform/browser/page_window.cpp.
import { watchGamepads } from "./gamepads.js";
import { Mouse } from "./mouse.js";

const maxPixelRatio = 2;
// A hidden page has no animation frames.
const longestRefreshMs = 100;
// Full screen and the developer tools.
const browsersKeys = ["F11", "F12"];
// With Ctrl. While the mouse is free, other chords stay the browser's.
const programsChords = ["KeyZ", "KeyY"];

export class PageWindow {
  #canvas;
  #mouse;
  #isOpen = false;
  /** @type {string[]} */
  #events = [];
  /** @type {(value?: unknown) => void} */
  #wake = () => {};
  /** @type {Set<string>} */
  #held = new Set();

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
    this.#mouse = new Mouse(canvas, this);
    const resize = () => this.send(this.#size());
    new ResizeObserver(resize).observe(canvas);
    document.addEventListener("visibilitychange", resize);
    const watchRatio = () => {
      matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", watchRatio, { once: true });
      resize();
    };
    watchRatio();
    watchGamepads((event) => this.send(event));
    addEventListener("keydown", (event) => this.#key(event, true));
    addEventListener("keyup", (event) => this.#key(event, false));
    addEventListener("blur", () => {
      this.#held.clear();
      this.send("blur");
    });
    // Ctrl+W cannot be taken from the browser, and a player who flies ahead fast holds just those keys.
    addEventListener("beforeunload", (event) => {
      if (this.#mouse.captured && (this.#held.has("ControlLeft") || this.#held.has("ControlRight")))
        event.preventDefault();
    });
  }

  get pixelRatio() {
    return Math.min(devicePixelRatio, maxPixelRatio);
  }

  /** @param {string} event */
  send(event) {
    if (!this.#isOpen) return;
    this.#events.push(event);
    this.#wake();
  }

  /** @param {string} code @param {boolean} down */
  press(code, down) {
    if (this.#held.has(code) === down) return;
    if (down) this.#held.add(code);
    else this.#held.delete(code);
    this.send(`${down ? "down" : "up"} ${code}`);
  }

  /** @param {string} code */
  tap(code) {
    this.press(code, true);
    this.press(code, false);
  }

  /** @returns {import("./bridge.js").Service} */
  service() {
    return {
      open: (_, title) => {
        if (this.#isOpen) throw new Error("a page has only one window");
        this.#isOpen = true;
        document.title = title;
        this.#canvas.focus();
        return this.#size();
      },
      close: () => {
        this.#isOpen = false;
        this.#mouse.capture(false);
        this.#wake();
      },
      events: async () => {
        if (this.#events.length === 0) {
          await new Promise((wake) => {
            this.#wake = wake;
          });
        }
        return this.#events.splice(0).join("\0");
      },
      capture: (_, captured) => this.#mouse.capture(captured),
      refresh: () =>
        new Promise((resolve) => {
          requestAnimationFrame(() => resolve(undefined));
          setTimeout(resolve, longestRefreshMs);
        }),
    };
  }

  #size() {
    const ratio = document.hidden ? 0 : this.pixelRatio;
    const pixels = [this.#canvas.clientWidth, this.#canvas.clientHeight].map((side) => Math.round(side * ratio));
    return `size ${pixels.join(" ")} ${Math.max(ratio, 1)}`;
  }

  /** @param {KeyboardEvent} event @param {boolean} down */
  #key(event, down) {
    if (!this.#isOpen || browsersKeys.includes(event.code)) return;
    const isChord = event.metaKey || (event.ctrlKey && !event.code.startsWith("Control"));
    if (down && isChord && !this.#mouse.captured && !programsChords.includes(event.code)) return;
    event.preventDefault();
    if (down && event.code === "Escape" && !this.#mouse.admitEscape()) return;
    this.press(event.code, down);
    if (down && !isChord && [...event.key].length === 1) this.send(`text ${event.key}`);
  }
}
