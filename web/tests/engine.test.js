import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempDisposableSync, readdirSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { root, sharedBrowser } from "./browser.js";

const visitFor = sharedBrowser();

/** @param {string[]} parts */
const textOf = (...parts) => readFileSync(path.join(root, ...parts), "utf8");

test("bodies, water and fire give the native hashes, and again after a save and a load", async (t) => {
  const folder = mkdtempDisposableSync(path.join(tmpdir(), "talus-"));
  t.after(folder.remove);
  const input = textOf("web/tests/scripts/elements.jsonl").replaceAll("SAVE", path.join(folder.path, "a.talus"));
  const lines = execFileSync(path.join(root, "build/release/bin/talus"), ["run", "-"], { input, encoding: "utf8" });
  const hashesIn = (/** @type {any[]} */ replies) => replies.flatMap((reply) => reply.hash ?? []);
  const [early, late] = hashesIn(JSON.parse(`[${lines.trim().replaceAll("\n", ",")}]`));

  const replies = await (await visitFor(t)).run(input);
  assert.deepEqual(
    replies.filter((reply) => !reply.ok),
    [],
  );
  const status = replies.find((reply) => "burning" in reply);
  assert.ok(status.awake > 0 && status.active_cells > 0 && status.burning > 0, JSON.stringify(status));
  assert.notEqual(early, late);
  assert.deepEqual(hashesIn(replies), [early, late, late]);
  t.diagnostic(`${late} after ${JSON.stringify(status)}`);
});

test("Chromium takes every shader", async (t) => {
  const visit = await visitFor(t);
  /** @type {string[]} */
  const compiled = [];
  await visit.page.exposeFunction("noteShader", (/** @type {string} */ code) => compiled.push(code));
  await visit.page.addInitScript(() => {
    const { createShaderModule } = GPUDevice.prototype;
    GPUDevice.prototype.createShaderModule = function (shader) {
      Reflect.get(globalThis, "noteShader")(shader.code);
      return createShaderModule.call(this, shader);
    };
    // Pipelines and passes are checked as they are made. Running them in software would take minutes.
    GPUQueue.prototype.submit = () => undefined;
  });
  const replies = await visit.run(textOf("web/tests/scripts/every-shader.jsonl"));
  assert.deepEqual(
    replies.filter((reply) => !reply.ok),
    [],
  );
  const folder = "src/render/shaders";
  // One needs a window, and the other a count from the GPU. Each is compiled in the place of a file with its prelude.
  const unreached = { "antialias.wgsl": "veil.wgsl", "far_fluid.wgsl": "coverage.wgsl" };
  for (const [file, like] of Object.entries(unreached)) {
    const other = textOf(folder, like);
    const prelude = compiled.find((code) => code.endsWith(other))?.slice(0, -other.length);
    const complaints = await visit.page.evaluate(async (code) => {
      const device = await (await navigator.gpu.requestAdapter())?.requestDevice();
      return (await device?.createShaderModule({ code }).getCompilationInfo())?.messages.map((one) => one.message);
    }, prelude + textOf(folder, file));
    assert.deepEqual(complaints, [], file);
  }
  const isUnused = (/** @type {string} */ file) => !compiled.some((code) => code.includes(textOf(folder, file)));
  assert.deepEqual(readdirSync(path.join(root, folder)).filter(isUnused), [], "every-shader.jsonl must reach these");
});
