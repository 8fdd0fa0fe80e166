// What the pages do before a program draws.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { sharedBrowser, site } from "./browser.js";

const visitFor = sharedBrowser();
const markup = "<img src=x onerror=alert(1)>";

test("the landing page and either program are under 5 MB compressed", (t) => {
  const files = readdirSync(site, { recursive: true, encoding: "utf8" }).filter((name) => path.extname(name));
  const programs = files.filter((name) => name.endsWith(".wasm")).map((name) => path.basename(name, ".wasm"));
  const sizes = files.map((name) => ({ name, bytes: gzipSync(readFileSync(path.join(site, name))).length }));
  for (const program of ["sandbox", "holdout"]) {
    assert.ok(programs.includes(program));
    const others = programs.filter((other) => other !== program).flatMap((other) => [`${other}.wasm`, `${other}.js`]);
    const total = sizes.reduce((sum, { name, bytes }) => sum + (others.includes(name) ? 0 : bytes), 0);
    t.diagnostic(`${program}: ${total} bytes`);
    assert.ok(total < 5e6);
  }
});

test("the landing page fits a desktop and a phone, and passes on the level and the voxel size", async (t) => {
  const visit = await visitFor(t, { viewport: { width: 1100, height: 800 } });
  const { page } = visit;
  await page.goto(visit.server.url);
  await visit.picture("landing");
  await page.setViewportSize({ width: 390, height: 844 });
  await visit.picture("landing-phone");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);

  await page.getByLabel("Level").selectOption("Coast");
  await page.getByLabel("Voxels").selectOption("1 m");
  await page.route("**/sandbox.html?*", (route) => route.fulfill({ body: "" }));
  await page.getByRole("button", { name: "Play" }).click();
  await page.waitForURL("**/sandbox.html?arg=coast&scale=1");
});

test("a browser without WebGPU is told so", async (t) => {
  const visit = await visitFor(t);
  await visit.page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "gpu"));
  await visit.open("");
  await visit.page.getByText("This browser has no WebGPU").waitFor();
  await visit.open("sandbox.html");
  const { state, text } = await visit.ending();
  assert.equal(state, "failed");
  assert.match(text ?? "", /^This browser has no WebGPU/);
  await visit.picture("no-webgpu");
});

test("the names of files and saves are shown as text", async (t) => {
  const visit = await visitFor(t);
  const { page } = visit;
  await visit.run(`{"do": "world", "level": "void"}\n{"do": "save", "file": "/saves/talus/${markup}.talus"}`);
  await page.goto(visit.server.url);
  await page.getByText(markup, { exact: true }).waitFor();
  assert.equal(await page.locator("img[src=x]").count(), 0);

  await page.setInputFiles("#choose", { name: `${markup}.vox`, mimeType: "text/plain", buffer: Buffer.from("hello") });
  assert.equal((await visit.ending()).state, "failed");
  assert.ok((await page.textContent("#details"))?.includes(`${markup}.vox: `));
  assert.equal(await page.locator("img").count(), 0);
});
