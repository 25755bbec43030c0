// Counts what a frame creates and uploads.

import { noteCanvasRead } from "../canvas_reads.js";
import { activity, count } from "./activity.js";
import { intercept, observe } from "./hooks.js";

/** A write up to this size is taken for one draw's uniforms, and so for a state change that leads up to the draw. */
const UNIFORM_BYTES = 1024;
const IMAGE_BYTES_PER_PIXEL = 4;

function extentOf(size: GPUExtent3DStrict): [width: number, height: number, depth: number] {
  const [width = 0, height = 1, depth = 1] =
    Symbol.iterator in size ? size : [size.width, size.height, size.depthOrArrayLayers];
  return [width, height, depth];
}

function countCreations(): void {
  for (const [name, counter] of [
    ["createBuffer", "buffer_creates"],
    ["createTexture", "texture_creates"],
    ["createBindGroup", "bind_group_creates"],
    ["createSampler", "other_creates"],
    ["createQuerySet", "other_creates"],
  ] as const) {
    observe(GPUDevice.prototype, name, () => {
      count(counter);
    });
  }
  observe(GPUTexture.prototype, "createView", () => {
    count("other_creates");
  });
}

function countWrites(): void {
  const queue = GPUQueue.prototype;
  intercept(queue, "writeBuffer", (_, proceed, ...parameters) => {
    proceed(...parameters);
    if (!activity.frame) return;
    const [, , data, offset = 0, size] = parameters;
    // A typed array's offset and size are in elements.
    const unit = (data as Partial<Uint8Array>).BYTES_PER_ELEMENT ?? 1;
    const bytes = size === undefined ? data.byteLength - offset * unit : size * unit;
    count("buffer_writes");
    count("buffer_write_bytes", bytes);
    if (bytes > UNIFORM_BYTES) return;
    for (let extra = 1; extra < activity.frame.trial.draw_factor; extra++) proceed(...parameters);
  });
  observe(queue, "writeTexture", (_, __, ___, data, { offset = 0, bytesPerRow = Infinity, rowsPerImage }, size) => {
    const [, height, depth] = extentOf(size);
    const rows = (rowsPerImage ?? height) * (depth - 1) + height;
    if (rows > 0) count("texture_write_bytes", Math.max(Math.min(data.byteLength - offset, bytesPerRow * rows), 0));
  });
  observe(queue, "copyExternalImageToTexture", (_, __, { source }, ___, size) => {
    const [width, height] = extentOf(size);
    count("texture_write_bytes", width * height * IMAGE_BYTES_PER_PIXEL);
    noteCanvasRead(source);
  });
}

export function countWork(): void {
  countCreations();
  countWrites();
}
