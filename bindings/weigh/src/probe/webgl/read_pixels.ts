// Reads pixels for the probe, whatever the page has bound, and leaves the context's state as it was.

import type { Context } from "./context.js";
import { GL, isWebGl2 } from "./natives.js";

/** From the bottom left corner. A `framebuffer` of null is the canvas. */
export function readPixels(
  { gl, native }: Context,
  framebuffer: WebGLFramebuffer | null,
  [width, height]: readonly [number, number],
  pixels: Uint8Array | Float32Array,
): void {
  if (native.isContextLost()) return;
  const undo: (() => void)[] = [];
  const change = <Value>(parameter: number, wanted: Value, set: (value: Value) => void) => {
    const value = native.getParameter(parameter) as Value;
    if (value === wanted) return;
    set(wanted);
    undo.unshift(set.bind(null, value));
  };
  const pack = (name: number, wanted: number) => {
    change(name, wanted, native.pixelStorei.bind(null, name));
  };
  if (isWebGl2(gl)) {
    change(GL.READ_FRAMEBUFFER_BINDING, framebuffer, native.bindFramebuffer.bind(null, GL.READ_FRAMEBUFFER));
    if (!framebuffer) change<number>(GL.READ_BUFFER, GL.BACK, native.readBuffer);
    change(GL.PIXEL_PACK_BUFFER_BINDING, null, native.bindBuffer.bind(null, GL.PIXEL_PACK_BUFFER));
    for (const name of [GL.PACK_ROW_LENGTH, GL.PACK_SKIP_PIXELS, GL.PACK_SKIP_ROWS]) pack(name, 0);
  } else {
    change(GL.FRAMEBUFFER_BINDING, framebuffer, native.bindFramebuffer.bind(null, GL.FRAMEBUFFER));
  }
  pack(GL.PACK_ALIGNMENT, 4);
  native.readPixels(0, 0, width, height, GL.RGBA, pixels instanceof Uint8Array ? GL.UNSIGNED_BYTE : GL.FLOAT, pixels);
  for (const restore of undo) restore();
}

/** A context's commands run in order, so this waits for all of them, to whichever targets. */
export function readCanvasPixel(context: Context): void {
  const floats = Reflect.get(context.gl, "drawingBufferFormat") === GL.RGBA16F;
  readPixels(context, null, [1, 1], floats ? new Float32Array(4) : new Uint8Array(4));
}
