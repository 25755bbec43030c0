// Node has no WebGPU, so these run on the CPU.

import assert from "node:assert/strict";
import { test } from "node:test";
import { applyFilter, Effects, memoryUse, parse, Path, Scene } from "#druse";
import {
  area,
  assertNear,
  BLACK,
  BLUE,
  CLEAR,
  LIME,
  pictureOf,
  pixel,
  RED,
  refusal,
  WHITE,
} from "./scenes/pictures.js";

const SIZE = { width: 16, height: 16 };
const solid = (color, side = 16) => pictureOf(side, side, () => color);
const isInSquare = (x, y) => x >= 6 && x < 10 && y >= 6 && y < 10;
const SQUARE = pictureOf(16, 16, (x, y) => (isInSquare(x, y) ? RED : CLEAR));

async function operated(type, values, ...pictures) {
  const effects = await Effects.create(SIZE);
  effects.output = effects.add(type, values, pictures.map((picture) => effects.addImage(picture)));
  const picture = await effects.render();
  effects.dispose();
  return picture;
}

test("a filter list runs over one picture in one line", async () => {
  assert.deepEqual(pixel(await applyFilter(SQUARE, "invert(1) opacity(0.2)"), 7, 7), [0, 255, 255, 51]);
  const blurred = await applyFilter(SQUARE, "blur(1px)");
  assert.ok(Math.abs(area(blurred) - 16) < 0.2 && pixel(blurred, 5, 7)[3] > 50);
  assert.deepEqual(await applyFilter(SQUARE, "none"), SQUARE);
  const imageData = { width: 1, height: 1, data: Uint8ClampedArray.from(WHITE) };
  assert.deepEqual(pixel(await applyFilter(imageData, "invert(1)"), 0, 0), BLACK);
});

test("a wrong list or picture is refused, and a list reads no file", async () => {
  await assert.rejects(applyFilter(SQUARE, "blurr(2px)"), refusal(/"blurr\(2px\)" is not a list/));
  await assert.rejects(applyFilter(SQUARE, "url(filters.svg#glow)"), refusal(/cannot have url/, "unsupported"));
  await assert.rejects(applyFilter({ ...SQUARE, width: 17 }, "none"), refusal(/pixels must have a length of 1088/));
  await assert.rejects(applyFilter("photo.png", "none"), refusal(/the image must be a Picture/));
});

test("each built-in gives what Filter Effects says", async () => {
  const swap = [0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0];
  const [red, blue, gray] = [solid(RED), solid(BLUE), solid([102, 102, 102, 255])];
  const flat = { light: { type: "distant", elevation: 30 } };
  const cases = [
    ["blend", { mode: "screen" }, [red, blue], 0, [255, 0, 255, 255]],
    ["colorMatrix", { values: swap }, [red], 0, BLUE],
    ["componentTransfer", { red: { type: "table", values: [1, 0] } }, [gray], 0, [153, 102, 102, 255]],
    ["componentTransfer", { blue: { type: "gamma", exponent: 2 } }, [gray], 0, [102, 102, 41, 255]],
    ["composite", { operator: "in" }, [blue, SQUARE], 7, BLUE],
    ["composite", { operator: "arithmetic", k: [0, 0.4, 0.6, 0] }, [red, blue], 0, [102, 0, 153, 255]],
    ["convolveMatrix", { kernel: [[1, 1, 1], [1, 1, 1], [1, 1, 1]] }, [SQUARE], 5, [255, 0, 0, 28]],
    ["displacementMap", { scale: 8 }, [SQUARE, solid([255, 255, 0, 255])], 3, RED],
    ["dropShadow", { dx: 4, dy: 4, color: "blue" }, [SQUARE], 12, BLUE],
    ["flood", { color: "lime" }, [], 0, LIME],
    ["gaussianBlur", { deviation: 3 }, [red], 0, RED],
    ["lighting", flat, [red], 8, [128, 128, 128, 255]],
    ["lighting", { light: { type: "point", position: { x: 8, y: 8, z: 1e4 } }, color: "lime" }, [red], 8, LIME],
    ["merge", {}, [blue, SQUARE], 7, RED],
    ["morphology", { operator: "dilate", radius: 2 }, [SQUARE], 4, RED],
    ["morphology", { operator: "erode", radius: { x: 1, y: 1 } }, [SQUARE], 6, CLEAR],
    ["offset", { dx: -6, dy: -6 }, [SQUARE], 0, RED],
    ["turbulence", { baseFrequency: 0, fractalNoise: true }, [], 8, [128, 128, 128, 128]],
    ["brightness", { amount: 2 }, [gray], 0, [204, 204, 204, 255]],
    ["contrast", { amount: 2 }, [gray], 0, [77, 77, 77, 255]],
    ["grayscale", { amount: 1 }, [red], 0, [54, 54, 54, 255]],
    ["hueRotate", { amount: 180 }, [red], 0, [0, 109, 109, 255]],
    ["invert", { amount: 1 }, [gray], 0, [153, 153, 153, 255]],
    ["opacity", { amount: 0.4 }, [red], 0, [255, 0, 0, 102]],
    ["saturate", { amount: 0.5 }, [red], 0, [155, 27, 27, 255]],
    ["sepia", { amount: 1 }, [red], 0, [100, 89, 69, 255]],
  ];
  for (const [type, values, inputs, at, expected] of cases) {
    assertNear(pixel(await operated(type, values, ...inputs), at, at), expected);
  }
});

test("a new value reruns only the passes that depend on it", async () => {
  const effects = await Effects.create(SIZE);
  const blur = effects.add("gaussianBlur", { deviation: 1 }, effects.addImage(solid(RED)));
  const shift = effects.add("offset", { dx: 0, dy: 8 }, blur);
  effects.output = shift;
  assert.deepEqual([effects.backend, effects.device, effects.texture], ["cpu", null, null]);
  assert.deepEqual([effects.draw().passCount, effects.draw().passCount], [3, 0]);
  shift.set({ dx: 8 });
  assert.throws(() => shift.set({ dx: NaN }), refusal(/offset.dx must be a finite number/));
  assert.throws(() => shift.set({ x: 1 }), refusal(/offset has no "x"/));
  const { passCount, pending } = effects.draw();
  assert.deepEqual({ passCount, pending }, { passCount: 1, pending: false });
  assert.equal(area(await effects.render()), 64);
});

test("a video takes frames of any size, and calls that overlap each get their own", async () => {
  const effects = await Effects.create(SIZE);
  const video = effects.addVideo();
  effects.output = effects.addFilter("opacity(1)", video);
  assert.equal(area(await effects.render()), 0);
  const frames = [solid(RED), solid(LIME), solid(BLUE, 32), solid(WHITE, 4), solid(BLACK)];
  const pictures = frames.map((frame) => (video.set(frame), effects.render()));
  const corners = (await Promise.all(pictures)).map((picture) => pixel(picture, 15, 15));
  assert.deepEqual(corners, [RED, LIME, BLUE, WHITE, BLACK]);
});

test("a filter list can change, and stays if the new one is wrong", async () => {
  const effects = await Effects.create(SIZE);
  const filter = effects.addFilter("", effects.addImage(solid(WHITE)));
  effects.output = effects.add("opacity", { amount: 1 }, filter);
  filter.set("invert(1)");
  assert.throws(() => filter.set("invert(1px)"), refusal(/not a list/));
  assert.deepEqual(pixel(await effects.render(), 8, 8), BLACK);
});

test("feedback leaves a trail of one step a frame, until it is cleared", async () => {
  const effects = await Effects.create(SIZE);
  const trail = effects.addFeedback();
  effects.output = effects.add("merge", {}, [effects.add("offset", { dx: 1, dy: 0 }, trail), effects.addImage(SQUARE)]);
  trail.connect(effects.output);
  await effects.compile();
  for (const expected of [16, 20, 24]) assert.equal(area(await effects.render()), expected);
  trail.clear();
  assert.equal(area(await effects.render()), 16);
});

test("a scene's edits show, and a drawing is fitted to the output", async () => {
  const effects = await Effects.create(SIZE);
  const scene = await Scene.create();
  const shape = scene.root.addShape(Path.rect(0, 0, 4, 4), { fill: "yellow" });
  const source = effects.addContent(scene);
  effects.output = effects.addFilter("invert(1)", source);
  assert.equal(area(await effects.render()), 16);
  shape.set({ fill: "cyan" });
  source.set({ transform: { a: 2, b: 0, c: 0, d: 2, e: 0, f: 0 }, background: "white" });
  const picture = await effects.render();
  assert.deepEqual([pixel(picture, 7, 7), pixel(picture, 8, 8)], [RED, BLACK]);

  const drawing = await parse('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 1"><path d="M0 0h2v1H0"/></svg>');
  effects.output = effects.addContent(drawing);
  const fitted = await effects.render();
  assert.deepEqual([3, 4, 11, 12].map((y) => pixel(fitted, 15, y)), [CLEAR, BLACK, BLACK, CLEAR]);
  drawing.dispose();
  assert.deepEqual(await effects.render(), fitted);
});

test("a graph that is wrong fails until it is mended", async () => {
  const [effects, other] = [await Effects.create(SIZE), await Effects.create(SIZE)];
  const image = effects.addImage(solid(RED));
  await assert.rejects(effects.render(), refusal(/no output/));
  const blur = effects.add("gaussianBlur", { deviation: 1 }, image, { label: "soft" });
  effects.output = blur;
  await effects.finished();
  image.remove();
  await assert.rejects(effects.render(), refusal(/input 0 of "soft" is not connected/));
  assert.throws(() => effects.draw(), refusal(/not connected/));
  blur.connect(blur);
  await assert.rejects(effects.compile(), refusal(/cycle/));
  blur.connect(effects.addImage(solid(BLUE)));
  assert.deepEqual(pixel(await effects.render(), 0, 0), BLUE);

  assert.throws(() => image.set(SQUARE), refusal(/this node has been removed/));
  assert.throws(() => other.addFilter("none", blur), refusal(/input 0 belongs to other effects/));
  assert.throws(() => effects.add("blur", {}), refusal(/"gaussianBlur"/));
  effects.dispose();
  assert.throws(() => blur.set({ deviation: 2 }), refusal(/disposed/, "disposed"));
});

test("what needs WebGPU, or too much, is refused", async () => {
  const effects = await Effects.create({ ...SIZE, limits: { filterWork: 100 } });
  assert.throws(() => effects.addShader("@fragment fn main() {}"), refusal(/a shader needs WebGPU/, "unsupported"));
  await assert.rejects(Effects.create({ ...SIZE, backend: "gpu" }), refusal(/WebGPU is not available/, "no_adapter"));
  await assert.rejects(Effects.create({ width: 40000, height: 1 }), refusal(/32768 px a side/, "limit"));
  await assert.rejects(Effects.create({ ...SIZE, limits: { pixels: 255 } }), refusal(/limits\.pixels/, "limit"));
  const huge = { width: 32768, height: 16000, limits: { pixels: 2 ** 29 - 1 } };
  await assert.rejects(Effects.create(huge), refusal(/limits\.memoryBytes/, "limit"));
  await assert.rejects(Effects.create({ width: 32768, height: 32768 }), { name: "DruseError" });
  effects.output = effects.addFilter("blur(2px)", effects.addImage(SQUARE));
  await assert.rejects(effects.render(), refusal(/filterWork/, "limit"));
});

test("filtering many pictures leaves the module's memory flat", async () => {
  const usedAfter = async (count) => {
    for (let index = 0; index < count; index++) await applyFilter(SQUARE, "blur(1px) sepia(1)");
    return memoryUse().usedBytes;
  };
  assert.ok((await usedAfter(2)) >= (await usedAfter(50)));
});

test("each of several pictures of a scene shows it as it was at that call", async () => {
  const [scene, effects] = [await Scene.create(), await Effects.create(SIZE)];
  const shape = scene.root.addShape(Path.rect(0, 0, 16, 16), { fill: "red" });
  effects.output = effects.addContent(scene);
  const first = effects.render();
  shape.set({ fillColor: "blue" });
  const pictures = await Promise.all([first, effects.render()]);
  assert.deepEqual(pictures.map((picture) => pixel(picture, 1, 1)), [RED, BLUE]);
});
