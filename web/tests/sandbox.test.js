import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { root, sharedBrowser, thrifty } from "./browser.js";

const visitFor = sharedBrowser();
const castle = readFileSync(path.join(root, "examples/castle.vox"));
const markup = "<img src=x onerror=alert(1)>";
// Ten metres from the valley's ochre cottage, with nothing else in the way.
const beforeTheCottage = "at=6,1.7,-19&look=1,0,0";

/** @param {import("./browser.js").Visit} visit @param {string} name For its pictures. */
async function blastTheCottage(visit, name) {
  const { page } = visit;
  await visit.open(`sandbox.html?${thrifty}&${beforeTheCottage}`);
  const start = await visit.until((status) => !status.loading && status.pending === 0 && status.position);
  assert.equal(start.terrain_change, 0);

  await page.mouse.click(150, 100);
  await visit.until((status) => status.captured);
  await page.waitForFunction(() => document.pointerLockElement);
  assert.ok((await visit.picture(`${name}-before`)) > 60, "the view is nearly blank");

  const { look } = visit.status;
  await page.mouse.move(160, 100);
  await visit.until((status) => status.look[2] > look[2] + 0.005);
  for (const key of ["3", "]", "]", "]", "]", "]", "]"]) await page.keyboard.press(key);
  await page.mouse.down();
  await page.mouse.up();
  // A ball of 3 m takes more than a cubic metre of wall.
  await visit.until((status) => status.radius === 3 && status.terrain_change < -1000 && status.bodies > 0);
  await visit.until((status) => status.pending === 0);
  await visit.picture(`${name}-after`);

  await page.keyboard.down("w");
  await visit.until((status) => status.position[0] > start.position[0] + 0.5);
  await page.keyboard.up("w");
}

test("without the headers, in a folder of its host, the sandbox blasts a house", async (t) => {
  const visit = await visitFor(t, { headers: false });
  await blastTheCottage(visit, "no-headers");
  assert.ok(await visit.page.evaluate(() => crossOriginIsolated && navigator.serviceWorker.controller !== null));
});

test("with the headers", async (t) => {
  const visit = await visitFor(t);
  const { page } = visit;
  await t.test("the sandbox blasts a house", () => blastTheCottage(visit, "headers"));
  let saved = 0;

  await t.test("losing the pointer lock frees the mouse, and the picture follows the window", async () => {
    await page.evaluate(() => document.exitPointerLock());
    await page.setViewportSize({ width: 384, height: 216 });
    await visit.until((status) => !status.captured && String(status.window) === "384,216");
  });

  await t.test("F5 saves", async () => {
    await page.keyboard.press("F5");
    saved = (await visit.until((status) => status.saves === 2)).terrain_change;
  });

  await t.test("a dropped model is placed, and one that is none is refused", async () => {
    await page.setInputFiles("#choose", { name: "note.vox", mimeType: "text/plain", buffer: Buffer.from("hello") });
    await visit.until((status) => /note\.vox: /.test(status.notice));
    await page.evaluate(
      ({ bytes, name }) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
      },
      { bytes: [...castle], name: `${markup}.vox` },
    );
    await visit.until((status) => status.terrain_change > saved + 10_000);
  });

  await t.test("full storage is said so, and the earlier save continues from the landing page", async () => {
    await visit.fillStorage();
    await page.keyboard.press("F5");
    await visit.until((status) => /^Not saved: .*storage for this site is full/.test(status.notice));
    await visit.picture("full");
    await page.goto(visit.server.url);
    const link = await page.getByRole("link", { name: "Continue" }).first().getAttribute("href");
    await visit.open(`${link}&${thrifty}`);
    assert.equal((await visit.until((status) => status.position)).terrain_change, saved);
  });
});

test("on a phone 390 pixels wide, a hero is built by touch", async (t) => {
  const phone = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 3, hasTouch: true, isMobile: true };
  const visit = await visitFor(t, phone);
  const { touchscreen } = visit.page;
  await visit.open(`sandbox.html?arg=flat&scale=1&hero&${thrifty}&set=render_scale=0.25`);
  const start = await visit.until((status) => !status.loading && status.mode === "builder");
  assert.equal(start.window[0], 2 * 390, "the pixel ratio is capped");

  // The fourth thumbnail of the first row, and then Play.
  await touchscreen.tap(225, 210);
  const { hero } = await visit.until((status) => status.hero !== start.hero);
  await visit.picture("phone");
  await touchscreen.tap(190, 128);
  assert.equal((await visit.until((status) => status.mode === "platformer")).hero, hero);
});
