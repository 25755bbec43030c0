// The page's animation frame callbacks and timers. They run as the browser has it until they are held; then the
// callbacks, and the timers that make frames, run only when the driver takes them.

import {
  PageClock,
  realClearTimeout,
  realRequestAnimationFrame,
  realSetTimeout,
  runMicrotasks,
} from "./clock.js";
import { wrap } from "./wrap.js";

interface Timer {
  readonly run: () => unknown;
  /** Its function's text, which is the same for each closure in a chain of timeouts. */
  readonly source: string;
  readonly periodMs: number | undefined;
  dueMs: number;
}

export class Schedule {
  readonly clock = new PageClock();
  /** Called when the page asks for a frame or sets a timer. */
  onRequest: (() => void) | undefined;
  /** A running total of the timeouts that were set to make a frame. */
  frameTimeouts = 0;

  private held = false;
  private requests = 0;
  private readonly callbacks = new Map<number, FrameRequestCallback>();
  private readonly timers = new Map<number, Timer>();
  /** The sources of timers that were seen to draw or to ask for a frame. */
  private readonly frameSources = new Set<string>();

  /** `draws` is a running total of the page's draws. */
  constructor(private readonly draws: () => number) {
    wrap(window, "requestAnimationFrame", () => (callback: FrameRequestCallback) => this.request(callback));
    wrap(window, "cancelAnimationFrame", () => (id: number) => void this.callbacks.delete(id));
    for (const name of ["setTimeout", "setInterval"] as const) {
      wrap(window, name, (original) => (handler: TimerHandler, delayMs?: number, ...parameters: unknown[]) => {
        if (typeof handler !== "function") return original(handler, delayMs, ...parameters);
        const id: number = original(() => {
          this.fire(id);
        }, delayMs);
        this.addTimer(id, handler as () => unknown, Number(delayMs) || 0, name === "setInterval", parameters);
        return id;
      });
    }
    for (const name of ["clearTimeout", "clearInterval"] as const) {
      wrap(window, name, () => (id?: number) => {
        this.removeTimer(Number(id));
      });
    }
  }

  /** Whether a callback or a timer is waiting to make a frame. */
  get pending(): boolean {
    return this.callbacks.size > 0 || this.frameTimers().length > 0;
  }

  hold(): void {
    this.held = true;
  }

  release(): void {
    if (!this.held) return;
    this.held = false;
    for (const id of this.callbacks.keys()) this.arm(id);
    // The browser may have fired these while they were held.
    for (const [id, timer] of this.frameTimers()) {
      if (timer.periodMs !== undefined) continue;
      realSetTimeout(() => {
        this.fire(id);
      }, timer.dueMs - this.clock.now());
    }
  }

  /** Advances the page's clock by a frame, or to its next timer if `skipAhead` and nothing else is waiting. */
  advance(skipAhead: boolean): number {
    const due = skipAhead && this.callbacks.size === 0 ? this.frameTimers().map(([, timer]) => timer.dueMs) : [];
    return this.clock.nextFrame(due.length > 0 ? Math.min(...due) : 0);
  }

  /** What a browser would call for a frame at this time, in order. Each may cancel those after it. */
  *take(timeMs: number): Generator<{ run: () => unknown; callback?: FrameRequestCallback }> {
    for (const [id, timer] of this.frameTimers()) {
      if (timer.dueMs > timeMs || !this.timers.has(id)) continue;
      this.spend(id, timer, timeMs);
      yield timer;
    }
    for (const [id, callback] of [...this.callbacks]) {
      if (this.callbacks.delete(id)) yield { run: () => (callback as (timeMs: number) => unknown)(timeMs), callback };
    }
  }

  private request(callback: FrameRequestCallback): number {
    // The browser throws its own error.
    if (typeof (callback as unknown) !== "function") return realRequestAnimationFrame(callback);
    const id = ++this.requests;
    this.callbacks.set(id, callback);
    if (!this.held) this.arm(id);
    this.onRequest?.();
    return id;
  }

  private arm(id: number): void {
    realRequestAnimationFrame((realMs) => {
      const callback = this.callbacks.get(id);
      if (this.held || !callback) return;
      this.callbacks.delete(id);
      callback(this.clock.browserFrame(realMs));
    });
  }

  private frameTimers(): [number, Timer][] {
    if (this.frameSources.size === 0) return [];
    return [...this.timers].filter(([, timer]) => this.frameSources.has(timer.source));
  }

  private addTimer(id: number, handler: () => unknown, delayMs: number, repeats: boolean, parameters: unknown[]) {
    const source = Function.prototype.toString.call(handler);
    this.timers.set(id, {
      run: () => Reflect.apply(handler, window, parameters) as unknown,
      source,
      periodMs: repeats ? delayMs : undefined,
      dueMs: this.clock.now() + delayMs,
    });
    if (this.frameSources.has(source)) this.frameTimeouts++;
    this.onRequest?.();
  }

  private removeTimer(id: number): void {
    this.timers.delete(id);
    realClearTimeout(id);
  }

  private spend(id: number, timer: Timer, timeMs: number): void {
    if (timer.periodMs === undefined) this.removeTimer(id);
    else timer.dueMs = timeMs + timer.periodMs;
  }

  /** The browser's own firing of a timer, which is where it shows whether it makes frames. */
  private fire(id: number): void {
    const timer = this.timers.get(id);
    if (!timer || (this.held && this.frameSources.has(timer.source))) return;
    this.spend(id, timer, this.clock.now());
    const before = this.draws() + this.requests;
    void runMicrotasks().then(() => {
      if (this.draws() + this.requests > before) this.frameSources.add(timer.source);
    });
    timer.run();
  }
}
