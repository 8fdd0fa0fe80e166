// Times the benchmarks of meshing and physics in Chromium and natively, by turns. Usage: node bench.js [NAME...]
import { execFileSync } from "node:child_process";
import path from "node:path";
import { launch, root, Visit } from "./browser.js";

const meshes = ["terrain", "caves", "sphere", "random"].map((name) => `mesh/${name}`);
const scenes = ["heap", "debris", "ragged"].map((name) => `physics/${name}`);
const names = process.argv.length > 2 ? process.argv.slice(2) : [...meshes, ...scenes];

/** @param {string} name @returns {number} */
function nativeMs(name) {
  const program = path.join(root, "build/release/bin/talus_bench");
  return JSON.parse(execFileSync(program, [name, "--json"], { encoding: "utf8" })).ours_ms;
}

/** @param {Visit} visit @param {string} name @returns {Promise<number>} */
async function browserMs(visit, name) {
  await visit.open(`bench.html?arg=${name}&json&warm`);
  const { state, text } = await visit.ending();
  if (state !== "ended") throw new Error(text);
  if (!(visit.status.ours_ms > 0)) throw new Error(`${name} took no time, so the clock is wrong`);
  return visit.status.ours_ms;
}

const browser = await launch();
const visit = await Visit.begin(browser);
console.log("benchmark         native ms  browser ms  ratio");
for (const name of names) {
  let [native, paged] = [Infinity, Infinity];
  // A page has no clock of processor time, so the best round stands for one in which nothing else ran.
  const rounds = meshes.includes(name) ? 7 : 3;
  for (let round = 0; round < rounds; round++) {
    native = Math.min(native, nativeMs(name));
    paged = Math.min(paged, await browserMs(visit, name));
  }
  const figures = [
    native.toFixed(3).padStart(11),
    paged.toFixed(3).padStart(12),
    (paged / native).toFixed(2).padStart(7),
  ];
  console.log(name.padEnd(16) + figures.join(""));
}
await visit.end();
await browser.close();
