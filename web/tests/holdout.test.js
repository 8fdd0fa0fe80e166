import assert from "node:assert/strict";
import { test } from "node:test";
import { sharedBrowser } from "./browser.js";

const visitFor = sharedBrowser();

/** @param {any} status */
const belongingsIn = ({ slot, stock, night }) => ({ slot, stock, night });

/** @param {import("./browser.js").Visit} visit */
const title = (visit) => visit.until((status) => status.page === "title" && !status.loading);

/**
 * Starts a game, changes it by key and mouse, and saves it in the pause. Returns the status that was saved.
 * @param {import("./browser.js").Visit} visit
 * @param {string} name For its pictures.
 */
async function playAndSave(visit, name) {
  const { keyboard, mouse } = visit.page;
  await visit.open("holdout.html?status=-");
  assert.equal((await title(visit)).can_continue, false);
  await keyboard.press("Enter");
  const start = await visit.until((status) => status.page === "play" && status.position);

  await mouse.move(260, 80);
  await keyboard.press("2");
  await mouse.down();
  await visit.until((status) => status.slot === 2 && status.stock.shells < start.stock.shells);
  await mouse.up();
  assert.ok((await visit.picture(`holdout-${name}`)) > 30, "the view is nearly blank");
  // Slow frames carry the hero far, so not towards the gate, and last of all.
  await keyboard.down("w");
  await visit.until((status) => Math.abs(status.position[2] - start.position[2]) > 1);
  await keyboard.up("w");

  await keyboard.press("Escape");
  await visit.until((status) => status.page === "pause");
  await keyboard.press("F5");
  return visit.until((status) => status.saves === 1);
}

/** On the title of a page that has just been loaded. @param {import("./browser.js").Visit} visit @param {any} saved */
async function continueFrom(visit, saved) {
  assert.equal((await title(visit)).can_continue, true);
  await visit.page.keyboard.press("Enter");
  const resumed = await visit.until((status) => status.page === "play" && status.position);
  assert.deepEqual(belongingsIn(resumed), belongingsIn(saved));
  assert.ok(resumed.tick >= saved.tick);
  assert.ok(Math.abs(resumed.position[2] - saved.position[2]) < 0.5, `${resumed.position} after ${saved.position}`);
}

test("without the headers, in a folder of its host, Holdout saves and continues after a reload", async (t) => {
  const visit = await visitFor(t, { headers: false });
  const saved = await playAndSave(visit, "no-headers");
  await visit.page.reload({ waitUntil: "commit" });
  await continueFrom(visit, saved);
});

test("with the headers, Holdout says that the storage is full, and continues from the save before", async (t) => {
  const visit = await visitFor(t);
  const { page } = visit;
  const saved = await playAndSave(visit, "headers");
  await visit.fillStorage();
  await page.keyboard.press("Escape");
  await visit.until((status) => status.page === "play");
  await page.keyboard.press("3");
  await visit.until((status) => status.slot === 3);
  await page.keyboard.press("Escape");
  await page.keyboard.press("F5");
  await visit.until((status) => /storage for this site is full/.test(status.news));
  await visit.picture("holdout-full");

  await page.goto(visit.server.url);
  const link = await page.getByLabel("Saves of Holdout").getByRole("link", { name: "Continue" }).getAttribute("href");
  await visit.picture("landing-saves");
  await visit.open(`${link}&status=-`);
  await continueFrom(visit, saved);
});
