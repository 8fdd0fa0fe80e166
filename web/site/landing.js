import { messageOf } from "./runtime/bridge.js";
import { deleteSave, keepFile, listSaves } from "./runtime/database.js";
import { element, takeFiles } from "./runtime/dom.js";
import { prepareIsolation, requireWebGpu } from "./runtime/requirements.js";

/** @param {unknown} error */
function explain(error) {
  element("notice", HTMLElement).textContent = messageOf(error);
}

/**
 * Of "/saves/talus/valley-20260102-030405.quick.talus", "valley, quick save".
 * @param {string} path
 */
function titleOf(path) {
  const file = path.slice(path.lastIndexOf("/") + 1);
  return file
    .replace(/-\d{8}-\d{6}|\.talus$/g, "")
    .replace(/\.quick$/, ", quick save")
    .replace(/\.replay$/, ", recording");
}

/** @param {import("./runtime/database.js").Label} save */
function rowFor({ name, stamp, program }) {
  const row = /** @type {DocumentFragment} */ (element("save", HTMLTemplateElement).content.cloneNode(true));
  const [title, time, link, remove] = row.querySelectorAll(".name, time, a, button");
  title.textContent = titleOf(name);
  time.textContent = new Date(stamp).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const isRecording = name.endsWith(".replay");
  if (isRecording) link.textContent = "Watch";
  link.setAttribute("href", `${program}.html?${isRecording ? "command=replay&" : ""}arg=${encodeURIComponent(name)}`);
  remove.addEventListener("click", () => {
    if (confirm(`Delete ${titleOf(name)} for good?`)) deleteSave(name).then(showSaves).catch(explain);
  });
  return row;
}

async function showSaves() {
  const saves = await listSaves();
  for (const list of document.querySelectorAll("ul"))
    list.replaceChildren(...saves.filter(({ program }) => program === list.dataset.program).map(rowFor));
}

takeFiles(async (file) => {
  await keepFile(file);
  location.href = `sandbox.html?${new URLSearchParams({ file: file.name })}`;
});
// Also when the Back button brings the page out of memory.
addEventListener("pageshow", () => showSaves().catch(explain));
// So that a program's page need not reload. If this fails, that page says why.
prepareIsolation().catch(() => {});
requireWebGpu().catch(explain);
