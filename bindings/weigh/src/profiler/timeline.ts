// The C++ Timeline, which keeps all the statistics. Frames wait here until the module has loaded.

import { loadCore } from "../core.js";

/** The median and the percentiles are of the latest 1,024 samples. */
export interface PassStatistics {
  readonly label: string;
  readonly lastMs: number;
  /** A moving average. */
  readonly averageMs: number;
  readonly medianMs: number;
  readonly p90Ms: number;
  readonly p99Ms: number;
  readonly maxMs: number;
  readonly count: number;
  /** Most samples were shorter than one step of the timer. */
  readonly belowResolution: boolean;
}

export interface TimelineOptions {
  /** A new sample's weight in the moving average. 0.15 by default. */
  smoothing: number;
  /** Longer readings are rejected. 200 by default; raise it for a software driver. */
  maxSampleMs: number;
  /** By how much a pass must exceed the hottest to take its place. 0.1 by default. */
  hottestMargin: number;
  /** How many passes are timed in one frame. 64 by default. */
  maxPasses: number;
}

/** Two readings in nanoseconds for each label. */
export type TimedFrame = readonly [labels: readonly string[], stamps: ArrayLike<bigint>];

/** A `profile::Timeline` in the module's memory, until `delete()`. */
interface NativeTimeline {
  add(...frame: TimedFrame): void;
  clear(): void;
  report(): PassStatistics[];
  total(): PassStatistics;
  hottest(): string;
  rejectedSamples(): number;
  resolutionMs(): number;
  delete(): void;
}

/** What `native/timeline.cc` binds. */
export interface TimelineCore {
  createTimeline(smoothing: number, maxSampleMs: number, hottestMargin: number, maxPasses: number): NativeTimeline;
}

/** The module may never arrive. */
const MOST_WAITING_FRAMES = 1024;

export class Timeline {
  readonly ready: Promise<void>;
  /** Undefined until the module has loaded, and after dispose(). */
  native: NativeTimeline | undefined;
  #waiting: TimedFrame[] = [];
  #disposed = false;

  constructor({ smoothing, maxSampleMs, hottestMargin, maxPasses }: TimelineOptions) {
    this.ready = loadCore().then((core) => {
      if (this.#disposed) return;
      this.native = core.createTimeline(smoothing, maxSampleMs, hottestMargin, maxPasses);
      for (const frame of this.#waiting.splice(0)) this.native.add(...frame);
    });
  }

  add(frame: TimedFrame): void {
    if (this.native) this.native.add(...frame);
    else if (!this.#disposed && this.#waiting.push(frame) > MOST_WAITING_FRAMES) this.#waiting.shift();
  }

  clear(): void {
    this.#waiting = [];
    this.native?.clear();
  }

  dispose(): void {
    this.#disposed = true;
    this.#waiting = [];
    this.native?.delete();
    this.native = undefined;
  }
}
