// The mouse, its lock, and fingers in its place.

const wheelStepPixels = 100;
const tapSlackPixels = 10;
// A drag across a phone turns the view about half way round.
const countsPerDraggedPixel = 3;
// The Esc that ends a pointer lock is reported by some browsers, within this time, and by others not at all.
const sameEscapeMs = 250;

export class Mouse {
  #canvas;
  #window;
  #isFinger = matchMedia("(pointer: coarse)").matches;
  #escapedAt = -Infinity;
  #wheelRest = 0;
  /** @type {{ id: number, x: number, y: number, travel: number, pressed: boolean } | undefined} */
  #finger;
  /** The program wants it so. A finger needs no lock: while captured, a drag is motion and only a tap is a click. */
  captured = false;

  /** @param {HTMLCanvasElement} canvas @param {import("./window.js").PageWindow} window */
  constructor(canvas, window) {
    this.#canvas = canvas;
    this.#window = window;
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    // Pointer events tell only of the first button that goes down.
    canvas.addEventListener("mousedown", (event) => {
      event.preventDefault();
      canvas.focus();
      this.#move(event, 0, 0);
      window.press(`Mouse${event.button}`, true);
    });
    addEventListener("mouseup", (event) => window.press(`Mouse${event.button}`, false));
    for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
      canvas.addEventListener(type, (event) => {
        this.#isFinger = event.pointerType !== "mouse";
        if (this.#isFinger) this.#touch(event);
        else if (type === "pointermove") this.#move(event, event.movementX, event.movementY);
      });
    }
    document.addEventListener("pointerlockerror", () => window.send("released"));
    document.addEventListener("pointerlockchange", () => this.#lockChanged());
  }

  /** @param {boolean} captured */
  capture(captured) {
    this.captured = captured;
    document.body.classList.toggle("captured", captured);
    if (!captured) document.exitPointerLock?.();
    // A refusal also comes as a "pointerlockerror".
    else if (!this.#isFinger) this.#canvas.requestPointerLock()?.catch(() => {});
  }

  /** Whether a press of Esc is a new one. */
  admitEscape() {
    const isNew = performance.now() - this.#escapedAt > sameEscapeMs;
    if (document.pointerLockElement) this.#escapedAt = performance.now();
    return isNew;
  }

  #lockChanged() {
    if (document.pointerLockElement) {
      if (!this.captured) document.exitPointerLock();
    } else if (this.captured) {
      // The program sees what it would on a desktop: Esc, while it still has the mouse.
      if (document.hasFocus() && this.admitEscape()) this.#window.tap("Escape");
      this.#escapedAt = performance.now();
      this.#window.send("released");
    }
  }

  /** @param {MouseEvent} event @param {number} right @param {number} down */
  #move(event, right, down) {
    const ratio = this.#window.pixelRatio;
    this.#window.send(`pointer ${event.offsetX * ratio} ${event.offsetY * ratio} ${right} ${down}`);
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const notches = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY / wheelStepPixels : event.deltaY;
    this.#wheelRest -= Math.max(-1, Math.min(notches, 1));
    const steps = Math.trunc(this.#wheelRest);
    this.#wheelRest -= steps;
    if (steps !== 0) this.#window.send(`wheel ${steps}`);
  }

  /** @param {PointerEvent} event */
  #touch(event) {
    // No mouse events are then made up for it.
    event.preventDefault();
    const { pointerId: id, offsetX: x, offsetY: y } = event;
    if (event.type === "pointerdown") this.#finger ??= { id, x, y, travel: 0, pressed: !this.captured };
    const finger = this.#finger;
    if (finger?.id !== id) return;
    const [right, down] = event.type === "pointercancel" ? [0, 0] : [x - finger.x, y - finger.y];
    Object.assign(finger, { x, y, travel: finger.travel + Math.hypot(right, down) });
    this.#move(event, right * countsPerDraggedPixel, down * countsPerDraggedPixel);
    const isDown = event.type === "pointerdown" || event.type === "pointermove";
    if (finger.pressed) this.#window.press("Mouse0", isDown);
    else if (event.type === "pointerup" && finger.travel < tapSlackPixels) this.#window.tap("Mouse0");
    if (!isDown) this.#finger = undefined;
  }
}
