// What the results of sources.js must be, whatever runs the effects.

import assert from "node:assert/strict";
import { assertNear, BLACK, CLEAR } from "../../node/scenes/pictures.js";
import { openSpiedPage } from "../views/spy.js";

/** A page with `spy`, the package and the helpers of views as `t`, and sources.js as `s`. */
export async function openEffectsPage(browser) {
  const page = await openSpiedPage(browser);
  await page.evaluate(async () => void (globalThis.s = await import("/tests/effects/sources.js")));
  return page;
}

export function checkEveryKind(found) {
  const halves = [[0, 255, 255, 102], CLEAR];
  const kinds = ["canvas", "image", "denseImage", "offscreen", "imageData", "bitmap", "videoFrame"];
  assert.deepEqual(found, Object.fromEntries(kinds.map((kind) => [kind, halves])));
}

export function checkVideo({ size, early, first, second, steady }) {
  assert.deepEqual([size, early, steady.pending], [[32, 32], CLEAR, false]);
  // A video may be YUV, and sources.js takes a frame that is this near.
  const levels = 8;
  assertNear(first[0], BLACK, levels);
  assertNear(first[1], [0, 255, 255, 255], levels);
  assertNear(second[1], [255, 255, 0, 255], levels);
}
