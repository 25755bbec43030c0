// Draws the page's own frames, one for each call, while its schedule is held.

import type { GraphicsApi } from "./api.js";
import { realClearTimeout, realNow, realSetTimeout, runMicrotasks, sleep } from "./clock.js";
import type { Frame } from "./frame.js";
import { Schedule } from "./schedule.js";

/** A page that throttles itself gets this many turns at once. After them it is taken to wait for something real. */
const QUICK_TURNS = 64;
const SLOW_TURN_MS = 4;

export class Driver {
  readonly schedule = new Schedule(() => this.draws);
  /** Draws a frame or makes the page ask for one, if the page does not by itself. */
  prompt: ((timeMs: number) => unknown) | undefined;
  /** A running total of the real time that frames have spent waiting for other tasks. */
  waitedMs = 0;

  /** The texts of callbacks whose promises outlast their frames, such as whole loops. */
  private readonly endless = new Set<string>();

  constructor(readonly apis: readonly GraphicsApi[]) {}

  get draws(): number {
    return this.apis.reduce((sum, api) => sum + api.draws, 0);
  }

  /** Gives the page turns until it has drawn. Returns false if none of them drew within `patienceMs`. */
  async draw(frame: Frame, patienceMs: number): Promise<boolean> {
    const deadlineMs = realNow() + patienceMs;
    let called = false;
    for (const api of this.apis) api.beginFrame(frame);
    try {
      for (let turns = 0; frame.passes.length === 0; turns++) {
        if (turns >= QUICK_TURNS || !(this.prompt ?? this.schedule.pending)) {
          if (realNow() > deadlineMs) return false;
          await this.waitFor(sleep(SLOW_TURN_MS));
        }
        if (this.prompt ?? this.schedule.pending) called = (await this.turn(deadlineMs)) || called;
      }
      return called;
    } finally {
      for (const api of this.apis) api.endFrame(frame);
    }
  }

  async readPixel(): Promise<void> {
    await Promise.all(this.apis.map(async (api) => api.readPixel()));
  }

  /** What a browser does at one refresh of the display. Returns whether it called anything. */
  private async turn(deadlineMs: number): Promise<boolean> {
    const { schedule, prompt } = this;
    const timeMs = schedule.advance(!prompt);
    const timeouts = schedule.frameTimeouts;
    const unsettled = new Set<{ source: string }>();
    let failure: { error: unknown } | undefined;
    const follow = (result: unknown, callback: unknown, report: (error: unknown) => void) => {
      if (!(result instanceof Promise)) return;
      const entry = { source: String(callback) };
      if (!this.endless.has(entry.source)) unsettled.add(entry);
      void result.catch(report).finally(() => {
        unsettled.delete(entry);
        schedule.onRequest?.();
      });
    };

    let called = prompt !== undefined;
    if (prompt) {
      follow(prompt(timeMs), prompt, (error) => (failure = { error }));
      await runMicrotasks();
    }
    for (const { run, callback } of schedule.take(timeMs)) {
      called = true;
      try {
        follow(run(), callback, rethrow);
      } catch (error) {
        reportError(error);
      }
      await runMicrotasks();
    }

    // An asynchronous frame is over when it has settled and asked for the next, or sleeps on a timer that is held.
    const over = () =>
      schedule.frameTimeouts > timeouts || (unsettled.size === 0 && (prompt !== undefined || schedule.pending));
    while (!over() && realNow() < deadlineMs) await this.waitFor(this.nextRequest(deadlineMs));
    if (!over() && schedule.pending) for (const { source } of unsettled) this.endless.add(source);
    if (failure) throw failure.error;
    return called;
  }

  private async waitFor(event: Promise<void>): Promise<void> {
    const startMs = realNow();
    await event;
    this.waitedMs += realNow() - startMs;
  }

  private async nextRequest(deadlineMs: number): Promise<void> {
    await new Promise<void>((resolve) => {
      const timeout = realSetTimeout(resolve, deadlineMs - realNow());
      this.schedule.onRequest = () => {
        realClearTimeout(timeout);
        resolve();
      };
    });
    this.schedule.onRequest = undefined;
    await runMicrotasks();
  }
}

/** Following a promise marks its rejection as handled, so this raises it again as the page's own. */
function rethrow(error: unknown): never {
  throw error;
}
