// The page's own device, and devices that are lost. Each compiles anew, so these use the slug back end's few shaders.
/* global spy, t */

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { before, test } from "node:test";
import { useBrowser } from "./harness.js";
import { BLUE, CLEAR, PLAIN, RED } from "./views/sample.js";
import { openSpiedPage } from "./views/spy.js";

const browser = useBrowser({ webgpu: true });
let page;
before(async () => {
  page = await openSpiedPage(browser);
  await page.evaluate(async () => {
    globalThis.device = await (await navigator.gpu.requestAdapter()).requestDevice();
    globalThis.passes = await import("/tests/views/passes.js");
  });
});

test("a view draws on the page's device, and opens no other", async () => {
  const found = await page.evaluate(async () => {
    const view = await t.show(t.PLAIN, { device: globalThis.device, backend: "slug" });
    view.profiling = true;
    const { timers } = await t.drawnBy(view, "slug");
    const faults = t.faultsIn(t.pictureOf(view), false);
    t.dispose(view);
    return { faults, devices: spy.devices.length, verdict: timers.verdict };
  });
  assert.deepEqual(found, { faults: [], devices: 1, verdict: "unsupported" });
});

test("Druse's errors and the page's never mix, and the CPU takes over from a GPU that fails", async () => {
  const found = await page.evaluate(async () => {
    const { device } = globalThis;
    const view = await t.show(t.PLAIN, { device, backend: "slug" });
    await t.drawnBy(view, "slug");

    device.pushErrorScope("validation");
    view.transform = t.translation(1, 0);
    view.draw();
    device.createBuffer({ label: "the page's", size: 4, usage: 0 });
    const pages = (await device.popErrorScope()).message;
    await t.drawnBy(view, "slug");

    // This breaks one of Druse's buffers from outside.
    [...spy.alive].findLast(({ label }) => label.includes("upload")).destroy();
    device.pushErrorScope("validation");
    view.transform = t.translation(0, 0);
    view.draw();
    const leaked = await device.popErrorScope();
    if (view.errors.length === 0) await t.next(view, "error");
    await view.finished();
    const result = { pages, leaked, errors: view.errors, backend: view.backend };
    result.faults = t.faultsIn(t.pictureOf(view), false);
    t.dispose(view);
    return result;
  });
  assert.match(found.pages, /the page's/);
  assert.match(found.errors.join("|"), /^gpu: [^|]*destroyed[^|]*$/);
  assert.deepEqual([found.leaked, found.backend, found.faults], [null, "cpu", []]);
});

test("SlugRenderer draws in the page's pass, behind what is nearer and in front of what is further", async () => {
  const found = await page.evaluate(async () => {
    const { device, passes } = globalThis;
    const drawing = await t.parse(t.PLAIN);
    const before = new Set(spy.alive);
    spy.take();
    const slug = await t.SlugRenderer.create(device, passes.FORMAT);
    const draw = (depth, beforeSubmit) => passes.drawOverWall(device, slug, drawing, depth, beforeSubmit);
    const box = ({ picture }) => [t.pixelAt(picture, 10, 10), t.pixelAt(picture, 20, 10), t.pixelAt(picture, 26, 10)];
    const near = box(await draw(0.25));
    const far = box(await draw(0.75));
    const stalls = spy.take().createRenderPipeline;
    drawing.find("#box").setFill("blue");
    const edited = await draw(0.25, () => (slug.dispose(), drawing.dispose()));
    const { submits, bufferCreates, pathEncodes } = edited.frame.counters;
    const left = spy.alive.difference(before).size;
    return { near, far, stalls, edited: box(edited), work: submits + bufferCreates + pathEncodes, left };
  });
  const wall = [0, 255, 0, 255];
  assert.deepEqual(found, {
    near: [RED, RED, CLEAR],
    far: [wall, RED, CLEAR],
    stalls: undefined,
    edited: [BLUE, BLUE, CLEAR],
    work: 0,
    left: 0,
  });
});

test("SlugRenderer.create() refuses a format that the device cannot draw in", async () => {
  const code = await page.evaluate(() =>
    t.codeOf(() => t.SlugRenderer.create(globalThis.device, { colorFormat: "rgba32uint" })),
  );
  assert.equal(code, "gpu");
});

test("SlugRenderer.compile() leaves nothing for prepare() to compile", async () => {
  const found = await page.evaluate(async () => {
    const { device, passes } = globalThis;
    const drawing = await t.parse(t.PLAIN.replace("<rect", `<g opacity="0.5"><rect`).replace("</svg>", "</g></svg>"));
    const slug = await t.SlugRenderer.create(device, passes.FORMAT);
    await slug.compile(drawing, passes.cameraAt(0.25));
    spy.take();
    const { picture } = await passes.drawOverWall(device, slug, drawing, 0.25);
    const compiled = Object.keys(spy.take()).filter((name) => /Pipeline/.test(name));
    return { compiled, alpha: t.pixelAt(picture, 20, 10)[3] };
  });
  assert.deepEqual(found.compiled, []);
  assert.ok(Math.abs(found.alpha - 127.5) < 1);
});

test("the manual's examples run", async () => {
  const manual = await readFile(new URL("../../../docs/web-canvas.md", import.meta.url), "utf8");
  const examples = [...manual.matchAll(/```js\n(.*?)```/gs)].map(([, code]) => code);
  browser.files["/map.svg"] = PLAIN.replace(`id="box"`, `id="route" stroke-width="2"`);
  browser.files["/examples.js"] = `
    document.body.innerHTML = "<canvas></canvas>";
    const { matrix, viewport: { width, height } } = globalThis.passes.cameraAt(0.5);
    const attachments = globalThis.passes.createAttachments(device).descriptor;
    ${examples.join("\n")}
    await view.finished();
    export const stroke = t.pixelOf(view, 16, 30);`;
  assert.deepEqual(await page.evaluate(async () => (await import("/examples.js")).stroke), [220, 20, 60, 255]);
});

test("after a lost device a view draws again by itself, and gives up on devices that keep dying", async () => {
  const steps = await page.evaluate(async () => {
    const view = await t.show(t.PLAIN, { device: globalThis.device, backend: "slug" });
    await t.drawnBy(view, "slug");
    const steps = [];
    const note = async () => {
      let frame;
      do ({ frame } = await t.next(view, "frame"));
      while (!frame.drawn);
      steps.push([frame.backend, spy.devices.length, t.faultsIn(t.pictureOf(view), false)]);
    };
    // A frame is on its way.
    view.background = "rgb(0 0 0 / 0.001)";
    view.draw();
    globalThis.device.destroy();
    await note();
    await note();
    for (let loss = 2; loss <= 3; loss++) {
      spy.devices.at(-1).destroy();
      await note();
    }
    spy.devices.at(-1).destroy();
    await t.next(view, "error");
    await t.aWhile();
    return [...steps, [view.errors.map((error) => error.split(":")[0]), spy.devices.length]];
  });
  assert.deepEqual(steps, [
    ["cpu", 2, []],
    ["slug", 2, []],
    ["cpu", 3, []],
    ["cpu", 4, []],
    [["device_lost"], 4],
  ]);
});

test("auto takes a real GPU, and finished() outlasts a loss while the CPU stands in", async () => {
  const found = await page.evaluate(async () => {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    const adapterInfo = { vendor: "real", architecture: "", description: "", isFallbackAdapter: false };
    Object.defineProperty(device, "adapterInfo", { value: adapterInfo });
    let isCompiling = false;
    device.createComputePipelineAsync = () => new Promise(() => (isCompiling = true));
    const view = await t.show(t.PLAIN, { device });
    const faults = async () => (await view.finished(), t.faultsIn(t.pictureOf(view), false));
    const standIn = await faults();
    view.background = "rgb(0 0 0 / 0.001)";
    device.destroy();
    return { isCompiling, standIn, afterLoss: await faults(), errors: view.errors };
  });
  assert.deepEqual(found, { isCompiling: true, standIn: [], afterLoss: [], errors: [] });
});
