// Real time for the probe, and the page's own time, which runs ahead of it. Frames drawn back to back are each a
// display's interval apart on the page's clock, so that it animates as usual and its throttles let them through.

import { wrap } from "./wrap.js";

/** Just over a sixtieth of a second, so that a comparison with that passes whatever the rounding. */
const FRAME_INTERVAL_MS = 16.8;
/** Deeper chains of promises are waited for like any other asynchronous work. */
const MICROTASK_DEPTH = 64;

export const realNow = performance.now.bind(performance);
export const realSetTimeout = window.setTimeout.bind(window);
export const realClearTimeout = window.clearTimeout.bind(window);
export const realRequestAnimationFrame = window.requestAnimationFrame.bind(window);

export function sleep(durationMs: number): Promise<void> {
  return new Promise((resolve) => realSetTimeout(resolve, durationMs));
}

/** Lets promises settle without ending the task, after which the browser might present the canvas. */
export async function runMicrotasks(): Promise<void> {
  for (let turn = 0; turn < MICROTASK_DEPTH; turn++) await Promise.resolve();
}

export class PageClock {
  private leadMs = 0;
  private frameMs = 0;

  constructor() {
    const dateNow = Date.now.bind(Date);
    const date = () => dateNow() + Math.floor(this.leadMs);
    wrap(Performance.prototype, "now", () => () => this.now());
    wrap(Date, "now", () => date);
    globalThis.Date = Date.prototype.constructor = new Proxy(Date, {
      construct: (target, parameters, newTarget) =>
        Reflect.construct(target, parameters.length > 0 ? parameters : [date()], newTarget) as object,
    });
  }

  now(): number {
    return realNow() + this.leadMs;
  }

  /** The time of a frame that the browser began at `realMs`. */
  browserFrame(realMs: number): number {
    return (this.frameMs = Math.max(realMs + this.leadMs, this.frameMs));
  }

  /** Moves on to the time of the next frame, which is no earlier than `earliestMs`. */
  nextFrame(earliestMs = 0): number {
    const nowMs = this.now();
    this.frameMs = Math.max(this.frameMs + FRAME_INTERVAL_MS, earliestMs, nowMs);
    this.leadMs += this.frameMs - nowMs;
    return this.frameMs;
  }
}
