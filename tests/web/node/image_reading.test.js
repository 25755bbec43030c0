import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import { init, memoryUse, Picture } from "#druse";

import { load, messages, pixel } from "./drawings.js";
import { assertNear, quarters } from "./pictures.js";

const folder = mkdtempSync(join(tmpdir(), "druse-images-"));
execFileSync("python", [join(import.meta.dirname, "../../image/make_images.py"), folder]);
after(() => rmSync(folder, { recursive: true }));
const made = (name) => readFileSync(join(folder, name));

const QUARTERS = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 255]].flat();

/** libavif wrote these without loss: 16 by 8 pixels, in the quarters of AVIF_QUARTERS. */
const avif = (name) => readFileSync(join(import.meta.dirname, "avif", `${name}.avif`));
const AVIF_QUARTERS = [[200, 80, 70, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 255]].flat();
/** The colour (200, 80, 70) of Display P3, in sRGB. */
const FROM_P3 = [216, 69, 63];

const image = (bytes) => `<image width="16" height="8" href="data:;base64,${bytes.toString("base64")}"/>`;
const codecs = new URL("codecs.wasm", import.meta.resolve("#druse"));

test("each common format is read without the second module", async () => {
  await init({ codecs: new URL("missing.wasm", codecs) });
  const names = "plain.png palette.png plain.jpg progressive.jpg cmyk.jpg turned6.jpg interlaced.gif plain.bmp";
  for (const name of names.split(" ")) {
    assertNear(quarters(await Picture.decode(made(name))), QUARTERS, 3, name);
  }
  for (const name of ["p3.png", "p3-deep.png", "cicp-p3.png", "p3.jpg"]) {
    assertNear(pixel(await Picture.decode(made(`color_spaces/${name}`)), 0, 0), [...FROM_P3, 255], 2, name);
  }
});

test("a second module that is missing is an error, and is tried again", async () => {
  await init({ codecs: new URL("missing.wasm", codecs) });
  await assert.rejects(Picture.decode(avif("plain")), { code: "io", message: /init\(\{ codecs \}\)/ });
  await init({ codecs });
  const drawing = await load(image(avif("plain")));
  assert.deepEqual(messages(drawing), []);
  assertNear(pixel(await drawing.render(), 2, 1), AVIF_QUARTERS.slice(0, 4), 1);
});

test("a WebP gives its first frame, in sRGB", async () => {
  for (const name of ["lossy.webp", "animated.webp"]) {
    assertNear(quarters(await Picture.decode(made(name))), QUARTERS, 3, name);
  }
  assertNear(pixel(await Picture.decode(made("color_spaces/p3.webp")), 0, 0), [...FROM_P3, 255], 2);
});

test("a profile can be used whatever the second module did before", async () => {
  const gray = new Picture(64, 64, new Uint8Array(4 * 64 * 64).fill(200));
  for (const options of [{}, { quality: 80 }]) {
    assert.deepEqual(messages(await load(image(Buffer.from(await gray.toWebp(options))))), []);
    assertNear(pixel(await Picture.decode(made("color_spaces/p3.webp")), 0, 0), [...FROM_P3, 255], 2);
  }
});

test("an AVIF has its depth, range, colour space, alpha and orientation", async () => {
  assertNear(quarters(await Picture.decode(avif("plain"))), AVIF_QUARTERS, 1);
  assertNear(quarters(await Picture.decode(avif("subsampled-10-bit"))), AVIF_QUARTERS, 1);
  assertNear(pixel(await Picture.decode(avif("p3-half-alpha")), 0, 0), [...FROM_P3, 128], 1);
  const turned = await Picture.decode(avif("turned"));
  assert.deepEqual([turned.width, turned.height], [8, 16]);
  assertNear(pixel(turned, 0, 0), [0, 255, 0, 255], 1);
});

test("an AVIF's warnings and errors reach the caller", async () => {
  assert.match(messages(await load(image(avif("broken-profile")))).join(), /ICC profile is damaged/);
  const whole = avif("plain");
  for (const length of [40, whole.length - 20]) {
    const damaged = { code: "parse", message: /AVIF image is damaged/ };
    await assert.rejects(Picture.decode(whole.subarray(0, length)), damaged);
  }
  assert.equal((await Picture.decode(whole)).width, 16);
});

test("an AVIF counts against the limit on pixels", async () => {
  const within = (imagePixels) => ({ limits: { imagePixels } });
  await assert.rejects(Picture.decode(avif("plain"), within(127)), { code: "limit", message: /16x8.* 127 pixels/ });
  // Each also spends 128 by 128 pixels on starting its decoder.
  const each = 16 * 8 + 128 * 128;
  const two = image(avif("plain")) + image(avif("turned"));
  assert.deepEqual(messages(await load(two, within(2 * each))), []);
  await assert.rejects(load(two, within(2 * each - 1)), { code: "limit" });
});

test("a file that is cut short jumps out of its library without a leak", async () => {
  const readAll = async () => {
    for (const name of ["plain.png", "plain.jpg", "plain.gif", "lossy.webp"]) {
      const whole = made(`cut_files/${name}`);
      await assert.rejects(Picture.decode(whole.subarray(0, whole.length / 2)), { code: "parse" }, name);
      await assert.rejects(Picture.decode(whole.subarray(0, 30)), { code: "parse" }, name);
    }
    return memoryUse().usedBytes;
  };
  await readAll();
  assert.equal(await readAll(), await readAll());
});
