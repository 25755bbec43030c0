import assert from "node:assert/strict";
import { test } from "node:test";
import { crc32, inflateSync } from "node:zlib";

import { Picture } from "#druse";

import { assertNear, quarters } from "./pictures.js";

function pictureOf(width, height, sample) {
  const pixels = new Uint8Array(4 * width * height);
  return new Picture(width, height, pixels.map((_, at) => sample(at, (at >> 2) % width, Math.floor(at / 4 / width))));
}

/** Marsaglia's xorshift, so that each run sees the same numbers. */
function randomWords() {
  let state = 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return state >>> 0;
  };
}

/** Reads a PNG with Node's zlib, which checks its Adler-32, and undoes the two filters that Druse uses. */
function pixelsOf(file, { width, height }) {
  const png = Buffer.from(file);
  const parts = [];
  for (let at = 8; at < png.length; at += 12 + png.readUInt32BE(at)) {
    const chunk = png.subarray(at + 4, at + 8 + png.readUInt32BE(at));
    assert.equal(crc32(chunk), png.readUInt32BE(at + 4 + chunk.length));
    if (chunk.toString("latin1", 0, 4) === "IDAT") parts.push(chunk.subarray(4));
  }
  const rows = inflateSync(Buffer.concat(parts));
  const rowBytes = 4 * width;
  assert.equal(rows.length, height * (rowBytes + 1));
  const pixels = new Uint8Array(height * rowBytes);
  for (let at = 0; at < pixels.length; at++) {
    const y = Math.floor(at / rowBytes);
    pixels[at] = rows[at + y + 1] + (rows[y * (rowBytes + 1)] === 2 ? pixels[at - rowBytes] : 0);
  }
  return pixels;
}

/** Returns the file's size as a fraction of the pixels'. */
async function roundTrip(picture) {
  const png = await picture.toPng();
  assert.ok(Buffer.from(pixelsOf(png, picture)).equals(picture.pixels), `${picture.width} by ${picture.height}`);
  return png.length / picture.pixels.length;
}

test("a PNG of any small size holds its pixels", async () => {
  const random = randomWords();
  for (let width = 1; width <= 80; width++) {
    await roundTrip(pictureOf(width, 1, () => 7));
    await roundTrip(pictureOf(width, 9, () => random() % 3));
  }
});

test("a PNG of several pieces is small where it can be, and never much larger than its pixels", async () => {
  const random = randomWords();
  assert.ok((await roundTrip(pictureOf(600, 500, () => 255))) < 0.01);
  assert.ok((await roundTrip(pictureOf(600, 500, (at, x, y) => (at % 4 ? x + y : y) >> 2))) < 0.02);
  assert.ok((await roundTrip(pictureOf(600, 500, random))) < 1.005);
});

/** Opaque red above, and blue of half opacity below. */
const HALVES = pictureOf(32, 32, (at, _, y) => (y < 16 ? [255, 0, 0, 255] : [0, 0, 255, 128])[at % 4]);

test("a JPEG lies on white, and a WebP is lossless unless it has a quality", async () => {
  const onWhite = [[255, 0, 0, 255], [255, 0, 0, 255], [127, 127, 255, 255], [127, 127, 255, 255]].flat();
  assertNear(quarters(await Picture.decode(await HALVES.toJpeg())), onWhite, 2);
  assert.deepEqual((await Picture.decode(await HALVES.toWebp())).pixels, HALVES.pixels);
  const lossy = await HALVES.toWebp({ quality: 90 });
  assert.ok(Buffer.from(lossy).includes("VP8 "));
  assertNear(quarters(await Picture.decode(lossy)), quarters(HALVES), 4);
});

test("a lower quality gives a smaller JPEG", async () => {
  const noise = pictureOf(64, 64, randomWords());
  assert.ok((await noise.toJpeg({ quality: 20 })).length < (await noise.toJpeg()).length / 2);
});

test("a quality or a size that a format lacks is refused", async () => {
  for (const options of [{ quality: 0 }, { quality: 0.8 }, { quality: 101 }, { qualty: 80 }]) {
    await assert.rejects(HALVES.toJpeg(options), { code: "invalid_argument" });
  }
  await assert.rejects(pictureOf(16384, 1, () => 0).toWebp(), { code: "limit", message: /16383 px a side/ });
  assert.ok((await HALVES.toWebp()).length > 0);
});
