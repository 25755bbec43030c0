// The two things that the probe does to a canvas's own buffer. Both leave the context's state as it was.

import { type Gl, GL, isWebGl2, type Natives } from "./natives.js";
import type { Region } from "./region.js";

/** The state that a clear depends on, as it is in a new context. */
const DEFAULTS = {
  clearColor: [0, 0, 0, 0],
  clearDepth: [1],
  colorMask: [true, true, true, true],
  depthMask: [true],
};
export type ClearSetting = keyof typeof DEFAULTS;
export const CLEAR_SETTINGS = Object.keys(DEFAULTS) as ClearSetting[];

export class CanvasBuffer {
  /** The page's latest arguments. Asking the context would wait for the GPU's process. */
  readonly settings: Record<ClearSetting, readonly unknown[]> = { ...DEFAULTS };
  /** The buffers that the browser clears after it has presented them. */
  private readonly discarded: number;

  constructor(
    private readonly gl: Gl,
    private readonly native: Natives,
    private readonly region: Region,
  ) {
    const { preserveDrawingBuffer = true, depth = false } = native.getContextAttributes() ?? {};
    this.discarded = preserveDrawingBuffer ? 0 : GL.COLOR_BUFFER_BIT | (depth ? GL.DEPTH_BUFFER_BIT : 0);
  }

  /**
   * Nothing is presented between frames that are drawn back to back, so the browser would not clear the canvas, and a
   * page that counts on that would blend over its last frame, or fail its depth test. The canvas must be bound.
   */
  clearAsIfPresented(exceptMask: number): void {
    const mask = this.discarded & ~exceptMask;
    if (mask === 0) return;
    const apply = (settings: typeof this.settings) => {
      for (const name of CLEAR_SETTINGS) {
        if (this.settings[name] !== DEFAULTS[name]) Reflect.apply(this.native[name], undefined, settings[name]);
      }
    };
    apply(DEFAULTS);
    this.region.during("all", () => {
      this.native.clear(mask);
    });
    apply(this.settings);
  }

  /** A context's commands run in order, so this waits for all of them, to whichever targets. */
  readPixel(): void {
    const { native } = this;
    if (native.isContextLost()) return;
    const undo: (() => void)[] = [];
    const change = <Value>(parameter: number, wanted: Value, set: (value: Value) => void) => {
      const value = native.getParameter(parameter) as Value;
      if (value === wanted) return;
      set(wanted);
      undo.unshift(set.bind(null, value));
    };
    if (isWebGl2(this.gl)) {
      change(GL.READ_FRAMEBUFFER_BINDING, null, native.bindFramebuffer.bind(null, GL.READ_FRAMEBUFFER));
      change<number>(GL.READ_BUFFER, GL.BACK, native.readBuffer);
      change(GL.PIXEL_PACK_BUFFER_BINDING, null, native.bindBuffer.bind(null, GL.PIXEL_PACK_BUFFER));
      for (const name of [GL.PACK_SKIP_PIXELS, GL.PACK_SKIP_ROWS]) change(name, 0, native.pixelStorei.bind(null, name));
    } else {
      change(GL.FRAMEBUFFER_BINDING, null, native.bindFramebuffer.bind(null, GL.FRAMEBUFFER));
    }
    const floats = Reflect.get(this.gl, "drawingBufferFormat") === GL.RGBA16F;
    native.readPixels(0, 0, 1, 1, GL.RGBA, floats ? GL.FLOAT : GL.UNSIGNED_BYTE, new (floats ? Float32Array : Uint8Array)(4));
    for (const restore of undo) restore();
  }
}
