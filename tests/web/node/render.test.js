import assert from "node:assert/strict";
import { test } from "node:test";

import { parse, Picture } from "#druse";

import { BLUE, CLEAR, load, pixel, RED, svg } from "./drawings.js";

const HALVES = svg('<rect width="2" height="2" fill="red"/>', 'width="40" height="20" viewBox="0 0 4 2"');

test("a picture is sized as by druse render", async () => {
  const drawing = await parse(HALVES);
  const cases = [
    [{}, 40, 20],
    [{ width: 15 }, 15, 8],
    [{ height: 5, zoom: 9 }, 10, 5],
    [{ width: 30, height: 30 }, 30, 15],
    [{ zoom: 1.5 }, 60, 30],
  ];
  for (const [options, width, height] of cases) {
    const picture = await drawing.render(options);
    assert.deepEqual([picture.width, picture.height], [width, height]);
    assert.deepEqual([pixel(picture, 0, height - 1), pixel(picture, width - 1, 0)], [RED, CLEAR]);
  }
});

test("viewBox is in the root's units, and area in the page's", async () => {
  const drawing = await parse(HALVES);
  const boxed = await drawing.render({ viewBox: { x: 1.5, y: 0, width: 1, height: 1 } });
  assert.deepEqual([boxed.width, boxed.height, pixel(boxed, 9, 0), pixel(boxed, 10, 0)], [20, 20, RED, CLEAR]);
  const cropped = await drawing.render({ area: { x: 17, y: 0, width: 6, height: 2 } });
  assert.deepEqual([cropped.width, cropped.height, pixel(cropped, 2, 0), pixel(cropped, 3, 0)], [6, 2, RED, CLEAR]);
});

test("pixels have straight alpha, over any CSS colour", async () => {
  const drawing = await load('<rect width="10" height="10" fill="red" opacity="0.2"/>');
  assert.deepEqual(pixel(await drawing.render(), 0, 0), [255, 0, 0, 51]);
  const backed = await drawing.render({ background: "hsl(240 100% 50%)" });
  assert.deepEqual([pixel(backed, 0, 0), pixel(backed, 20, 0)], [[51, 0, 204, 255], BLUE]);
});

test("a picture shows the drawing as it was at the call", async () => {
  const drawing = await parse(HALVES);
  const before = drawing.render();
  drawing.find("rect").setFill("blue");
  const after = drawing.render();
  assert.deepEqual([pixel(await before, 0, 0), pixel(await after, 0, 0)], [RED, BLUE]);
});

test("wrong options are refused", async () => {
  const drawing = await parse(HALVES);
  const empty = { x: 0, y: 0, width: 0, height: 1 };
  for (const options of [{ width: 1.5 }, { zoom: 0 }, { background: "reddish" }, { area: empty }, { fitTo: 5 }]) {
    await assert.rejects(drawing.render(options), { code: "invalid_argument" }, JSON.stringify(options));
  }
  assert.throws(() => new Picture(2, 2, new Uint8Array(15)), { code: "invalid_argument" });
});

test("a picture comes back from PNG and WebP as it was, and from JPEG on white", async () => {
  const picture = await (await parse(HALVES)).render();
  const file = await picture.toPng();
  assert.ok(file instanceof Uint8Array);
  assert.equal(Buffer.from(file).toString("latin1", 1, 4), "PNG");
  assert.deepEqual(await Picture.decode(file), picture);
  assert.deepEqual(await Picture.decode(new Blob([await picture.toWebp()])), picture);

  const jpeg = await Picture.decode(picture.toJpeg({ quality: 100 }));
  assert.deepEqual(pixel(jpeg, 39, 10), [255, 255, 255, 255]);
  pixel(jpeg, 0, 10).forEach((value, channel) => assert.ok(Math.abs(value - RED[channel]) <= 2));
  await assert.rejects(Picture.decode(file.subarray(0, 50)), { code: "parse" });
  await assert.rejects(Picture.decode(file, { limits: { imagePixels: 799 } }), { code: "limit" });
});
