// Canvas2D for src/canvas/browser/page_canvas.cpp.

const family = "Talus Canvas";
const measuringSize = 100;
const glowStops = 8;

/** @param {number} width @param {number} height */
function penFor(width, height) {
  // The hint keeps it off the GPU, for which reading the pixels would have to wait.
  const pen = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!pen) throw new Error(`the browser has no canvas of ${width} by ${height} pixels`);
  return pen;
}

/** @param {Uint8Array} rgba @param {number} width @param {number} height */
function canvasOf(rgba, width, height) {
  const pen = penFor(width, height);
  pen.putImageData(new ImageData(new Uint8ClampedArray(rgba), width, height), 0, 0);
  return pen.canvas;
}

/** @param {number} packed Four bytes, red in the lowest. */
function css(packed, opacity = 1) {
  const [red, green, blue, alpha] = [0, 8, 16, 24].map((shift) => (packed >>> shift) & 255);
  return `rgb(${red} ${green} ${blue} / ${(alpha / 255) * opacity})`;
}

/** @param {number} size @param {boolean | number} bold */
function font(size, bold) {
  return `${bold ? "bold " : ""}${size}px "${family}", monospace`;
}

/**
 * @param {OffscreenCanvasRenderingContext2D} pen
 * @param {Uint8Array} images
 * @param {(letter: string, bold: number) => number} advance In ems.
 * @returns {Record<string, (...values: any[]) => void>}
 */
function stepsOn(pen, images, advance) {
  /** @param {string | CanvasGradient} paint */
  const fill = (paint) => {
    pen.fillStyle = paint;
    pen.fill();
    pen.beginPath();
  };
  return {
    place: (x, y, scale) => pen.setTransform(scale, 0, 0, scale, x, y),
    rectangle: (x, y, width, height, rounding) => pen.roundRect(x, y, width, height, rounding),
    circle(x, y, radius) {
      pen.moveTo(x + radius, y);
      pen.arc(x, y, radius, 0, 2 * Math.PI);
    },
    move: (x, y) => pen.moveTo(x, y),
    line: (x, y) => pen.lineTo(x, y),
    curve: (controlX, controlY, x, y) => pen.quadraticCurveTo(controlX, controlY, x, y),
    close: () => pen.closePath(),
    fill: (color) => fill(css(color)),
    glow(color, x, y, radius) {
      const gradient = pen.createRadialGradient(x, y, 0, x, y, radius);
      for (let out = 0; out <= 1; out += 1 / glowStops)
        gradient.addColorStop(out, css(color, 1 - out * out * (3 - 2 * out)));
      fill(gradient);
    },
    stroke(color, width) {
      Object.assign(pen, { strokeStyle: css(color), lineWidth: width, lineCap: "round", lineJoin: "round" });
      if (width > 0) pen.stroke();
      pen.beginPath();
    },
    image(x, y, width, height) {
      pen.save();
      pen.resetTransform();
      pen.drawImage(canvasOf(images.subarray(0, 4 * width * height), width, height), x, y);
      pen.restore();
      images = images.subarray(4 * width * height);
    },
    // Letters are placed one by one, so no ligature or hinting makes a line differ from its measure.
    text(text, x, y, color, size, bold) {
      Object.assign(pen, { font: font(size, bold), fillStyle: css(color) });
      for (const letter of text) {
        pen.fillText(letter, x, y);
        x += size * advance(letter, bold);
      }
    },
  };
}

/** @returns {import("./bridge.js").Service} */
export function drawingService() {
  const ruler = penFor(1, 1);

  /** @param {string} letter @param {boolean | number} bold */
  function advance(letter, bold) {
    ruler.font = font(measuringSize, bold);
    return ruler.measureText(letter).width / measuringSize;
  }

  return {
    async addFont(file, bold) {
      document.fonts.add(await new FontFace(family, file.slice(), { weight: bold ? "bold" : "normal" }).load());
    },

    measure: (_, text, bold) => String([...text].reduce((sum, letter) => sum + advance(letter, bold), 0)),

    draw(images, width, height, steps) {
      const pen = penFor(width, height);
      const known = stepsOn(pen, images, advance);
      for (const [step, ...values] of steps) known[step](...values);
      return new Uint8Array(pen.getImageData(0, 0, width, height).data.buffer);
    },

    async encodePng(rgba, width, height) {
      return new Uint8Array(await (await canvasOf(rgba, width, height).convertToBlob()).arrayBuffer());
    },
  };
}
