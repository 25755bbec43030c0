// Clears a canvas's own buffer as the browser would, and leaves the context's state as it was.

import { GL, type Natives } from "./natives.js";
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
}
