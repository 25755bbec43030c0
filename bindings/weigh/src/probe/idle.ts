// What to tell the user of a page that gives no frames.

import type { GraphicsApi } from "./api.js";

const HOOK = "give --config a module whose frame() draws a frame or asks for one";

export function throwIfLost(apis: readonly GraphicsApi[]): void {
  for (const { loss } of apis) if (loss !== undefined) throw new Error(loss);
}

export interface Idleness {
  /** The config has a frame() hook. */
  hooked: boolean;
  /** The page went on drawing, but in nothing that the driver called. */
  drewUnprompted: boolean;
}

export function idleError(apis: readonly GraphicsApi[], { hooked, drewUnprompted }: Idleness): Error {
  throwIfLost(apis);
  if (hooked) {
    return new Error("the config's frame() draws no frame: make it draw one, or make the page ask for one");
  }
  if (!apis.some((api) => api.draws > 0)) {
    return new Error(
      `the page draws nothing with WebGL or WebGPU: if it draws only on demand, make it animate, or ${HOOK}`,
    );
  }
  if (drewUnprompted) {
    return new Error(
      "the page draws on demand, in answer to events, and not from requestAnimationFrame or a timer: " +
        `make it animate, or ${HOOK}`,
    );
  }
  return new Error(
    `the page draws only on demand, and has stopped drawing: make it animate with requestAnimationFrame, or ${HOOK}`,
  );
}
