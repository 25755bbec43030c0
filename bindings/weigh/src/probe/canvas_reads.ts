// A page may draw to a canvas, copy it elsewhere and clear it, all in one frame. That drawing was not wasted.

import { wrap } from "./wrap.js";

type Listener = (source: unknown) => void;
const listeners: Listener[] = [];

/** Tells the listeners that `source`, which may be a canvas, is being read. Each API reports its own uploads. */
export function noteCanvasRead(source: unknown): void {
  for (const listener of listeners) listener(source);
}

/** Wraps a method that reads either its own object or its first argument. */
function watch<Owner extends object>(owner: Owner, name: keyof Owner, reads: "this" | "argument"): void {
  wrap(
    owner,
    name,
    (original) =>
      function (...parameters: unknown[]) {
        noteCanvasRead(reads === "this" ? this : parameters[0]);
        return Reflect.apply(original as () => unknown, this, parameters) as unknown;
      },
  );
}

export function onCanvasRead(listener: Listener): void {
  if (listeners.push(listener) > 1) return;
  for (const { prototype } of [CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D]) {
    watch(prototype, "drawImage", "argument");
    watch(prototype, "createPattern", "argument");
  }
  watch(window, "createImageBitmap", "argument");
  watch(HTMLCanvasElement.prototype, "toDataURL", "this");
  watch(HTMLCanvasElement.prototype, "toBlob", "this");
  watch(OffscreenCanvas.prototype, "convertToBlob", "this");
  watch(OffscreenCanvas.prototype, "transferToImageBitmap", "this");
}
