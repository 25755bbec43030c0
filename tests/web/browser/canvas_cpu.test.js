// CanvasView in a browser that has no WebGPU.
/* global spy, t */

import assert from "node:assert/strict";
import { before, test } from "node:test";
import { useBrowser } from "./harness.js";
import { BLUE, CLEAR, RED } from "./views/sample.js";
import { openSpiedPage } from "./views/spy.js";

const browser = useBrowser({ webgpu: false });
let page;
before(async () => (page = await openSpiedPage(browser)));

test("the CPU draws paths, text and a filter, in the view's own animation frame", async () => {
  const found = await page.evaluate(async () => {
    const view = await t.show(t.SAMPLE);
    const { frame } = await t.next(view, "frame");
    return { backend: frame.backend, pending: frame.pending, faults: t.faultsIn(t.pictureOf(view)) };
  });
  assert.deepEqual(found, { backend: "cpu", pending: false, faults: [] });
});

test("naming a GPU back end is an error", async () => {
  assert.equal(await page.evaluate(() => t.codeOf(() => t.show(t.PLAIN, { backend: "tile" }))), "no_adapter");
});

test("an edit sends only its damage, and leaves translucent pixels as they were", async () => {
  const { put, edited, faults } = await page.evaluate(async () => {
    const view = await t.show(t.SAMPLE);
    await view.finished();
    const box = view.content.find("#box");
    box.setFill("blue");
    await t.next(view, "frame");
    const edited = t.pixelOf(view, 4, 4);
    box.setFill("red");
    await t.next(view, "frame");
    return { put: spy.lastPut, edited, faults: t.faultsIn(t.pictureOf(view)) };
  });
  assert.deepEqual([edited, faults], [BLUE, []]);
  const [x, y, width, height] = put;
  assert.ok(x <= 4 && y <= 4 && x + width >= 24 && y + height >= 24 && width <= 32 && height <= 32, String(put));
});

test("many changes ask for one animation frame, and none for none", async () => {
  const { busy, idle, moved } = await page.evaluate(async () => {
    const view = await t.show(t.SAMPLE, { background: "white" });
    await view.finished();
    spy.take();
    for (let x = 1; x <= 8; x++) view.transform = t.translation(x, 0);
    view.content.find("#box").setFill("blue");
    await t.aWhile();
    const busy = spy.take();
    Object.assign(view, { transform: t.translation(8, 0), background: "#fff", content: view.content, pixelRatio: 1 });
    view.resize(t.WIDTH, t.HEIGHT);
    view.draw();
    await t.aWhile();
    return { busy, idle: spy.take(), moved: [t.pixelOf(view, 11, 4), t.pixelOf(view, 12, 4)] };
  });
  assert.deepEqual(busy, { requestAnimationFrame: 1, putImageData: 1 });
  assert.deepEqual(idle, {});
  assert.deepEqual(moved, [[255, 255, 255, 255], BLUE]);
});

test("a view can shrink to nothing and grow again, but not past the limit", async () => {
  const found = await page.evaluate(async () => {
    const view = await t.show(t.SAMPLE);
    await view.finished();
    view.resize(0, 0);
    const drawn = view.draw().drawn;
    const code = await t.codeOf(() => view.resize(view.maxSide + 1, 1));
    view.resize(t.WIDTH, t.HEIGHT);
    await view.finished();
    return { drawn, code, faults: t.faultsIn(t.pictureOf(view)) };
  });
  assert.deepEqual(found, { drawn: false, code: "limit", faults: [] });
});

test("views share a drawing, and go blank when it is disposed", async () => {
  const found = await page.evaluate(async () => {
    const first = await t.show(t.PLAIN);
    const second = await t.show(first.content);
    const pixels = async () => (await t.aWhile(), [first, second].map((view) => t.pixelOf(view, 4, 4)));
    const shown = await pixels();
    first.content.find("#box").setFill("blue");
    const edited = await pixels();
    first.content.dispose();
    return { shown, edited, disposed: await pixels(), content: second.content };
  });
  assert.deepEqual(found, { shown: [RED, RED], edited: [BLUE, BLUE], disposed: [CLEAR, CLEAR], content: null });
});

test("disposing returns the memory, cancels the frame, and frees the canvas for another view", async () => {
  const found = await page.evaluate(async () => {
    const drawing = await t.parse(t.SAMPLE);
    const canvas = t.newCanvas();
    const cycle = async () => {
      const view = await t.CanvasView.create(canvas);
      view.content = drawing;
      view.draw();
      view.transform = t.translation(8, 0);
      const second = await t.codeOf(() => t.CanvasView.create(canvas));
      view.dispose();
      return { second, later: await t.codeOf(() => view.draw()), bytes: t.memoryUse().usedBytes };
    };
    const first = await cycle();
    const { second, later, bytes } = await cycle();
    await t.aWhile();
    return { second, later, grown: bytes > first.bytes, pixel: t.pixelOf({ canvas }, 4, 4) };
  });
  assert.deepEqual(found, { second: "invalid_argument", later: "disposed", grown: false, pixel: RED });
});

test("a view takes little memory besides its pixels", async () => {
  const bytesEach = await page.evaluate(async () => {
    const views = [await t.show(t.PLAIN)];
    views[0].draw();
    const drawings = await Promise.all(Array.from({ length: 20 }, () => t.parse(t.PLAIN)));
    const { usedBytes } = t.memoryUse();
    for (const drawing of drawings) views.push(await t.show(drawing));
    for (const view of views) view.draw();
    const grown = t.memoryUse().usedBytes - usedBytes;
    views.forEach(t.dispose);
    return grown / 20;
  });
  assert.ok(bytesEach < 2 ** 20, `${bytesEach} bytes`);
});

test("a frame that fails is an event, which is reported if nobody listens", async () => {
  const errors = await page.evaluate(async () => {
    const options = { limits: { drawingWork: 100 } };
    const heard = await t.show(t.PLAIN, options);
    const unheard = await t.CanvasView.create(t.newCanvas(), options);
    unheard.content = heard.content;
    await t.next(unheard, "error");
    return heard.errors;
  });
  assert.match(errors.join(), /^limit: .*limits\.drawingWork\)$/);
  assert.deepEqual(
    browser.takeProblems().map((problem) => /limits\.drawingWork/.test(problem)),
    [true],
  );
});

test("bad arguments are refused", async () => {
  const codes = await page.evaluate(async () => {
    const view = await t.show(t.PLAIN);
    const taken = t.newCanvas();
    taken.getContext("bitmaprenderer");
    const calls = [
      () => t.CanvasView.create(document.body),
      () => t.CanvasView.create(taken),
      () => t.CanvasView.create(t.newCanvas(), { backend: "gl" }),
      () => t.CanvasView.create(t.newCanvas(), { device: {} }),
      () => t.CanvasView.create(t.newCanvas(), { backgroundColor: "red" }),
      () => (view.background = "reddish"),
      () => (view.transform = t.translation(NaN, 0)),
      () => (view.content = t.PLAIN),
      () => (view.pixelRatio = 0),
      () => view.resize(10.5, 10),
    ];
    return Promise.all(calls.map(t.codeOf));
  });
  assert.deepEqual(codes, Array(10).fill("invalid_argument"));
});

test("profiling gives the stages' times, and says how coarse the clock is", async () => {
  const { plain, timed } = await page.evaluate(async () => {
    const view = await t.show(t.SAMPLE);
    const plain = await view.finished();
    view.profiling = true;
    view.resize(1024, 1024);
    view.transform = { a: 10, b: 0, c: 0, d: 10, e: 0, f: 0 };
    return { plain, timed: await view.finished() };
  });
  assert.deepEqual([plain.passes, plain.timers, plain.counters.pathEncodes > 0], [[], null, true]);
  assert.ok(timed.passes.some(({ label, ms }) => label === "shade" && ms > 0));
  assert.ok([0.1, 1].includes(timed.timers.resolutionMs), JSON.stringify(timed));
});

test("the heat map counts the layers in each tile", async () => {
  const found = await page.evaluate(async () => {
    const layer = `<rect x="-1" y="-1" width="41" height="66" fill-opacity="0.5"/>`;
    const view = await t.show(t.svg(layer.repeat(3)));
    const { columns, rows, tileSize, cost, overdraw, picture } = await view.heatMap();
    const total = Math.round(1000 * cost.reduce((sum, share) => sum + share)) / 1000;
    const bytes = picture("overdraw").pixels.length;
    return { columns, rows, tileSize, total, row: [...overdraw.slice(6, 12)], bytes };
  });
  assert.deepEqual(found, { columns: 6, rows: 4, tileSize: 16, total: 1, row: [3, 3, 1.5, 0, 0, 0], bytes: 96 });
});

test("a worker draws on an OffscreenCanvas", async () => {
  assert.deepEqual(await page.evaluate(() => t.drawInWorker("cpu")), { faults: [], backend: "cpu", edited: BLUE });
});
