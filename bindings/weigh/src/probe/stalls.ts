// A page that reads pixels back waits there for the GPU. If that counted as its own work, the frame would seem bound by
// the CPU, and the timers would be excused from following the real load.

import { realNow } from "./clock.js";
import { wrap } from "./wrap.js";

let totalMs = 0;

/** A running total of the real time in the page's calls that wait for the GPU. */
export function stalledMs(): number {
  return totalMs;
}

const isCanvas = (source: unknown) => source instanceof HTMLCanvasElement || source instanceof OffscreenCanvas;

function timeCalls<Owner extends object>(
  owner: Owner,
  name: keyof Owner,
  stalls: (first: unknown) => boolean = () => true,
): void {
  wrap(
    owner,
    name,
    (original) =>
      function (...parameters: unknown[]) {
        const startMs = stalls(parameters[0]) ? realNow() : undefined;
        const result: unknown = Reflect.apply(original as () => unknown, this, parameters);
        if (startMs !== undefined) totalMs += realNow() - startMs;
        return result;
      },
  );
}

export function watchStalls(): void {
  for (const { prototype } of [WebGL2RenderingContext, WebGLRenderingContext]) {
    timeCalls(prototype, "readPixels");
    timeCalls(prototype, "finish");
  }
  timeCalls(WebGL2RenderingContext.prototype, "getBufferSubData");
  timeCalls(HTMLCanvasElement.prototype, "toDataURL");
  for (const { prototype } of [CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D]) {
    timeCalls(prototype, "getImageData");
    timeCalls(prototype, "drawImage", isCanvas);
  }
}
