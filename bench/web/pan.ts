// A pan with no GPU in Chromium, by Druse and by the browser's own inline SVG: node bench/web/pan.ts FILE...

import { mkdirSync, readFileSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { parseArgs } from "node:util";
import { gunzipSync } from "node:zlib";
import type * as Druse from "#druse";
import type { Page } from "playwright-core";
import { launch } from "../../tests/web/browser/harness.js";
import { figure, median, printHeader, printRow } from "./report.ts";

const { values, positionals: files } = parseArgs({
  allowPositionals: true,
  options: { width: { type: "string", default: "1600" }, pictures: { type: "string" } },
});
const width = Number(values.width);

// The motion of `druse bench`.
const FRAMES = 40;
const STEP_PX = { x: 0.37, y: 0.23 };
const ROUNDS = 3;

const ENGINES = {
  druse: "Druse",
  viewBox: "Inline SVG, by its `viewBox`",
  transform: "Inline SVG, by a group's `transform`",
  layer: "Inline SVG as a layer, by CSS",
} as const;
type Engine = keyof typeof ENGINES;

declare global {
  /** Shows the picture moved by so many pixels. */
  var panTo: (x: number, y: number) => void;
}

/** Runs in the page. It returns the picture's height. */
async function show({ engine, width }: { engine: Engine; width: number }): Promise<number> {
  const source = await (await fetch("/scene.svg")).text();
  const name = "druse";
  const { parse, CanvasView } = (await import(name)) as typeof Druse;
  const drawing = await parse(source);
  const scale = width / drawing.width;
  const height = Math.ceil(drawing.height * scale);
  document.body.style.overflow = "hidden";

  if (engine === "druse") {
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    document.body.append(canvas);
    const view = await CanvasView.create(canvas, { backend: "cpu", background: "white" });
    view.content = drawing;
    globalThis.panTo = (x, y) => {
      view.transform = { a: scale, b: 0, c: 0, d: scale, e: x, f: y };
      view.draw();
    };
    return height;
  }

  const create = <Tag extends "svg" | "g">(tag: Tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const [svg, group] = [create("svg"), create("g")];
  const root = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
  root.setAttribute("width", String(drawing.width));
  root.setAttribute("height", String(drawing.height));
  drawing.dispose();
  svg.style.cssText = `display: block; width: ${String(width)}px; height: ${String(height)}px`;
  if (engine === "layer") svg.style.willChange = "transform";
  group.setAttribute("transform", `scale(${String(scale)})`);
  group.append(root);
  svg.append(group);
  document.body.append(svg);
  globalThis.panTo = (x, y) => {
    if (engine === "viewBox") svg.setAttribute("viewBox", [-x, -y, width, height].join(" "));
    if (engine === "transform") group.setAttribute("transform", `matrix(${[scale, 0, 0, scale, x, y].join(" ")})`);
    if (engine === "layer") svg.style.transform = `translate(${String(x)}px, ${String(y)}px)`;
  };
  return height;
}

/** Runs in the page. Chromium begins no frame until the one before is rasterised, so this times all its threads. */
async function play({ frames, step }: { frames: number; step: Druse.Point }): Promise<number> {
  await new Promise(requestAnimationFrame);
  const start = performance.now();
  for (let frame = 1; frame <= frames; frame++) {
    panTo(step.x * frame, step.y * frame);
    await new Promise(requestAnimationFrame);
  }
  return (performance.now() - start) / frames;
}

/** Of all of the browser's processes. */
async function processorMs(page: Page): Promise<number> {
  const session = await page.context().browser()?.newBrowserCDPSession();
  const { processInfo = [] } = (await session?.send("SystemInfo.getProcessInfo")) ?? {};
  return 1000 * processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
}

printHeader("Scene", "Drawn by", "Frame", "Processor time");
for (const file of files) {
  const bytes = readFileSync(file);
  const scene = basename(file, extname(file));
  const browser = await launch({ files: { "/scene.svg": extname(file) === ".svgz" ? gunzipSync(bytes) : bytes } });
  for (const engine of Object.keys(ENGINES) as Engine[]) {
    const page = await browser.open();
    await page.setViewportSize({ width, height: await page.evaluate(show, { engine, width }) });
    const motion = { frames: FRAMES, step: STEP_PX };
    await page.evaluate(play, motion);
    const before = await processorMs(page);
    const rounds: number[] = [];
    while (rounds.length < ROUNDS) rounds.push(await page.evaluate(play, motion));
    const used = ((await processorMs(page)) - before) / (ROUNDS * FRAMES);
    printRow(scene, ENGINES[engine], figure(median(rounds)), figure(used));
    if (values.pictures) {
      mkdirSync(values.pictures, { recursive: true });
      await page.screenshot({ path: join(values.pictures, `${scene}-${engine}.png`) });
    }
    await page.close();
  }
  await browser.close();
}
