// The script of every program's page, which cmake/page.cmake makes from web/page.html.
import { messageOf } from "./bridge.js";
import { compression } from "./compression.js";
import { keptFile } from "./database.js";
import { element, takeFiles } from "./dom.js";
import { drawingService } from "./drawing.js";
import { gpuService } from "./gpu.js";
import { download, Program, reserveMemory } from "./program.js";
import { requireIsolation, requireWebGpu } from "./requirements.js";
import { speakersService } from "./speakers.js";
import { storageService } from "./storage.js";
import { PageWindow } from "./window.js";

const shownLines = 12;

const { name = "", bytes = "1", words = "", keys = "" } = document.body.dataset;
const canvas = element("view", HTMLCanvasElement);
const bar = element("progress", HTMLProgressElement);
const pageWindow = new PageWindow(canvas);
const program = new Program();
/** @type {string[]} The last lines of its standard error. */
const said = [];

/** @param {"loading" | "playing" | "ended" | "failed"} state @param {string[]} details */
function show(state, message = "", details = []) {
  document.body.dataset.state = state;
  element("message", HTMLElement).textContent = message;
  element("details", HTMLElement).textContent = details.join("\n");
}

/** @param {string} line */
function printErr(line) {
  console.info(line);
  said.push(line);
  if (said.length > shownLines) said.shift();
}

// "?seed=3&fly" is "--seed=3 --fly". "arg" gives a word as it is, "file" the path of the landing page's file, and
// "command" a word in place of the page's own.
async function commandLine() {
  let first = words.split(";").filter(Boolean);
  /** @type {string[]} */
  const given = [];
  for (const [option, value] of new URLSearchParams(location.search)) {
    if (option === "command") {
      first = [value];
    } else if (option === "file") {
      const file = await keptFile(value);
      if (!file) throw new Error(`This browser no longer has ${value}. Choose it again.`);
      given.push(program.addFile(value, file));
    } else {
      given.push(option === "arg" ? value : value === "" ? `--${option}` : `--${option}=${value}`);
    }
  }
  const isGiven = (/** @type {string} */ word) => given.some((other) => other.startsWith(`${word.split("=")[0]}=`));
  return [...first.filter((word) => !isGiven(word)), ...given];
}

function addTouchKeys() {
  for (const key of keys.split(";").filter(Boolean)) {
    const [code, label] = key.split("=");
    const button = Object.assign(document.createElement("button"), { textContent: label, tabIndex: -1 });
    for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
      button.addEventListener(type, (event) => {
        event.preventDefault();
        pageWindow.press(code, type === "pointerdown");
      });
    }
    element("keys", HTMLElement).append(button);
  }
}

async function run() {
  await requireWebGpu();
  await requireIsolation();
  const words = await commandLine();
  const memory = reserveMemory();
  const downloaded = await download(name, (received) => {
    bar.value = received / Number(bytes);
  });
  bar.removeAttribute("value");
  show("loading", "Starting");
  const services = {
    compression,
    drawing: drawingService(),
    gpu: gpuService(canvas, () => document.body.dataset.state === "loading" && show("playing")),
    speakers: speakersService(memory),
    storage: storageService(name),
    window: pageWindow.service(),
  };
  const status = await program.run(downloaded, { words, memory, services, print: console.log, printErr });
  if (status === 0) show("ended", "Thanks for playing.", said);
  else show("failed", "It could not go on.", said);
}

addTouchKeys();
takeFiles(async (file) => {
  pageWindow.send(`drop ${program.addFile(file.name, await file.arrayBuffer())}`);
  canvas.focus();
});
element("leave", HTMLButtonElement).addEventListener("click", () => pageWindow.send("close"));
run().catch((error) => {
  document.exitPointerLock?.();
  show("failed", messageOf(error), said);
});
