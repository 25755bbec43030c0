// A server reuses its buffers, or sends them to other threads, without waiting for the call that was given them.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Fonts, parse, Picture } from "#druse";

import { BLUE, drawnPixel, fontFile, load, pixel, png, RED, svg } from "./drawings.js";

/** Wipes `bytes` as soon as `call` has returned. */
function wiping(bytes, call) {
  const result = call(bytes);
  bytes.fill(0);
  return result;
}

test("a picture is written as it was at the call, before and after the modules are loaded", async () => {
  for (const method of ["toPng", "toWebp", "toPng", "toWebp"]) {
    const file = await wiping(Uint8Array.from(RED), (pixels) => new Picture(1, 1, pixels)[method]());
    assert.deepEqual(pixel(await Picture.decode(file), 0, 0), RED, method);
  }
});

test("a file is read as it was at the call", async () => {
  const source = Buffer.from(svg('<rect width="9" height="9" fill="red"/>'));
  assert.deepEqual(await drawnPixel(await wiping(source, parse), 1, 1), RED);
  assert.deepEqual(pixel(await wiping(await png(RED), Picture.decode), 0, 0), RED);
  const fonts = await wiping(await fontFile("inter"), (file) => Fonts.create([file]));
  assert.deepEqual(fonts.families, ["Inter"]);
});

test("resolve() can give each file in the same buffer", async () => {
  const files = { red: await png(RED), blue: await png(BLUE) };
  const scratch = new Uint8Array(1000);
  const resolve = (url) => {
    scratch.set(files[url]);
    return scratch.subarray(0, files[url].length);
  };
  const images = '<image href="red" width="9" height="9"/><image href="blue" x="10" width="9" height="9"/>';
  const picture = await (await load(images, { resolve })).render();
  assert.deepEqual([pixel(picture, 4, 4), pixel(picture, 14, 4)], [RED, BLUE]);
});

test("a picture whose buffer has been transferred is refused", async () => {
  const picture = new Picture(1, 1, Uint8Array.from(RED));
  structuredClone(picture.pixels, { transfer: [picture.pixels.buffer] });
  for (const method of ["toPng", "toJpeg", "toWebp"]) {
    await assert.rejects(picture[method](), { code: "invalid_argument", message: /transferred/ });
  }
});
