// Scenes and effects in a browser that has no WebGPU.
/* global s, t */

import assert from "node:assert/strict";
import { before, test } from "node:test";
import { BLUE, CLEAR, RED } from "../node/scenes/pictures.js";
import { checkEveryKind, checkVideo, openEffectsPage } from "./effects/checks.js";
import { useBrowser } from "./harness.js";

const browser = useBrowser({ webgpu: false });
let page;
before(async () => (page = await openEffectsPage(browser)));

test("every kind of image is read through a canvas", async () => {
  checkEveryKind(await page.evaluate(() => s.invertEveryKind()));
});

test("a playing video reaches a canvas", async () => {
  const found = await page.evaluate(() => s.invertVideo());
  assert.equal(found.backend, "cpu");
  checkVideo(found);
});

test("an image that is closed or not loaded, and a canvas that is taken, are refused", async () => {
  const codes = await page.evaluate(async () => {
    const bitmap = await createImageBitmap(s.paint(s.canvasOf(), "red"));
    bitmap.close();
    const taken = s.canvasOf();
    taken.getContext("bitmaprenderer");
    return [
      await t.codeOf(() => t.applyFilter(bitmap, "none")),
      await t.codeOf(() => t.applyFilter(new Image(), "none")),
      await t.codeOf(() => t.Effects.create({ ...s.SIZE, canvas: taken })),
    ];
  });
  assert.deepEqual(codes, Array(3).fill("invalid_argument"));
});

test("a view follows a scene's edits, with a canvas as a paint", async () => {
  const pixels = await page.evaluate(async () => {
    const scene = await t.Scene.create();
    const fill = { type: "image", image: scene.createImage(s.paint(s.canvasOf(), "red", "blue")) };
    const marks = scene.root.addInstances(t.Path.rect(0, 0, 32, 32), { positions: [0, 0], fill });
    const view = await t.show(scene);
    await view.finished();
    const first = t.pixelOf(view, 4, 4);
    marks.set({ positions: Float32Array.of(40, 0) });
    await t.next(view, "frame");
    return [first, t.pixelOf(view, 4, 4), t.pixelOf(view, 44, 28)];
  });
  assert.deepEqual(pixels, [RED, CLEAR, BLUE]);
});
