// What the tests of views do in a page or a worker.

import { CanvasView, parse } from "/druse/index.js";
import { HEIGHT, pixelAt, WIDTH } from "./sample.js";

export * from "/druse/index.js";
export * from "./sample.js";

export const translation = (x, y) => ({ a: 1, b: 0, c: 0, d: 1, e: x, f: y });

export function newCanvas(width = WIDTH, height = HEIGHT) {
  if (!globalThis.document) return new OffscreenCanvas(width, height);
  return document.body.appendChild(Object.assign(document.createElement("canvas"), { width, height }));
}

/** A view of `source`, or of a drawing, on a new canvas. `view.errors` collects its error events. */
export async function show(source, options) {
  const content = typeof source === "string" ? await parse(source) : source;
  const view = await CanvasView.create(newCanvas(), options);
  view.errors = [];
  view.addEventListener("error", ({ error }) => view.errors.push(`${error.code}: ${error.message}`));
  view.content = content;
  return view;
}

export function next(target, type) {
  return new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));
}

/** Waits until that back end has drawn the whole picture. */
export async function drawnBy(view, backend) {
  for (;;) {
    const frame = await view.finished();
    if (view.errors.length > 0) throw new Error(view.errors[0]);
    if (view.backend === backend) return frame;
    await Promise.race([next(view, "backendchange"), next(view, "error")]);
  }
}

export function pictureOf({ canvas }) {
  const context = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d", { willReadFrequently: true });
  context.drawImage(canvas, 0, 0);
  return context.getImageData(0, 0, canvas.width, canvas.height);
}

export const pixelOf = (view, x, y) => pixelAt(pictureOf(view), x, y);

/** The code of the DruseError that `call` throws or rejects with. */
export async function codeOf(call) {
  try {
    await call();
    return "no error";
  } catch (error) {
    return error.code ?? String(error);
  }
}

export function dispose(view) {
  view.content?.dispose();
  view.dispose();
}

/** Lets a few of the browser's frames go by, without asking for one. */
export const aWhile = () => new Promise((resolve) => setTimeout(resolve, 100));

/** What worker.js reports, and the pixel that its edit brings to the page's canvas. */
export async function drawInWorker(backend) {
  const shown = newCanvas();
  const canvas = shown.transferControlToOffscreen();
  const worker = new Worker("/tests/views/worker.js", { type: "module" });
  worker.postMessage({ canvas, backend }, [canvas]);
  const { data } = await next(worker, "message");
  const edited = () => pixelOf({ canvas: shown }, 4, 4);
  for (let tries = 0; tries < 100 && edited()[2] === 0; tries++) await aWhile();
  const report = { ...data, edited: edited() };
  worker.terminate();
  return report;
}
