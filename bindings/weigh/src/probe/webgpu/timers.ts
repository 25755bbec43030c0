// The timestamps of one device's passes, frame by frame.

import { MOST_TIMED_PASSES, TimestampQueries } from "../../webgpu_queries.js";
import type { Frame } from "../frame.js";

/** The queries that a pass writes. Beginnings have even indices, and ends odd ones. */
export interface Slot {
  /** How many passes the frame began on this device before it, whether they draw or not. */
  readonly ordinal: number;
  readonly writes: GPURenderPassTimestampWrites | undefined;
}

export interface Reading {
  readonly index: number;
  readonly begin: bigint;
  readonly end: bigint;
}

/** A survey's frames are timed too, so that the driver's own shader for timestamps is compiled before any trial. */
function timingOf(frame: Frame) {
  return frame.surveying ? "passes" : frame.timing.kind;
}

export class DeviceTimers {
  readonly #device: GPUDevice;
  readonly #queries: TimestampQueries;
  /**
   * When a pass begins it is not known whether it will draw, or when it will be submitted. So a frame that is timed
   * whole stamps those passes that came first or last in earlier frames. In steady frames that is one pair.
   */
  readonly #firstOrdinals = new Set<number>();
  readonly #lastOrdinals = new Set<number>();
  #frame: Frame | undefined;
  #passes = 0;
  #beginnings = 0;
  #ends = 0;
  #idlePipeline: GPUComputePipeline | undefined;

  constructor(device: GPUDevice) {
    this.#device = device;
    this.#queries = new TimestampQueries(device, MOST_TIMED_PASSES);
  }

  forgetFrames(): void {
    this.#firstOrdinals.clear();
    this.#lastOrdinals.clear();
  }

  /** For the pass that is about to begin. */
  slot(frame: Frame): Slot {
    if (frame !== this.#frame) {
      this.#frame = frame;
      this.#passes = this.#beginnings = this.#ends = 0;
      this.#queries.reserve(frame.trial.frames.length + 1);
    }
    const ordinal = this.#passes++;
    const timing = timingOf(frame);
    const stamps = (ordinals: Set<number>, used: number) =>
      used < MOST_TIMED_PASSES && (timing === "passes" || (timing === "whole" && ordinals.has(ordinal)));
    const begins = stamps(this.#firstOrdinals, this.#beginnings);
    const ends = stamps(this.#lastOrdinals, this.#ends);
    if (!begins && !ends) return { ordinal, writes: undefined };
    const writes: GPURenderPassTimestampWrites = { querySet: this.#queries.querySet };
    if (begins) writes.beginningOfPassWriteIndex = 2 * this.#beginnings++;
    if (ends) writes.endOfPassWriteIndex = 2 * this.#ends++ + 1;
    return { ordinal, writes };
  }

  /**
   * A pass has room for one set of timestamps. Where the page has used it, ours go in small passes on either side.
   * Those dispatch, since some drivers stamp no empty pass.
   */
  stampBeside(encoder: GPUCommandEncoder, side: "before" | "after", { writes }: Slot): void {
    const index = side === "before" ? writes?.beginningOfPassWriteIndex : writes?.endOfPassWriteIndex;
    if (index === undefined) return;
    this.#idlePipeline ??= this.#device.createComputePipeline({
      layout: "auto",
      compute: { module: this.#device.createShaderModule({ code: "@compute @workgroup_size(1) fn idle() {}" }) },
    });
    const which = side === "before" ? "endOfPassWriteIndex" : "beginningOfPassWriteIndex";
    const pass = encoder.beginComputePass({ timestampWrites: { querySet: this.#queries.querySet, [which]: index } });
    pass.setPipeline(this.#idlePipeline);
    pass.dispatchWorkgroups(1);
    pass.end();
  }

  /** Takes the passes that drew, in the order of their submission. Returns nothing if the readings are not whole. */
  async endFrame(frame: Frame, passes: readonly { index: number; slot: Slot }[]): Promise<Reading[] | undefined> {
    const [first, last] = [passes[0], passes.at(-1)];
    if (!first || !last) return [];
    this.#firstOrdinals.add(first.slot.ordinal);
    this.#lastOrdinals.add(last.slot.ordinal);
    const pairs = Math.max(this.#beginnings, this.#ends);
    if (pairs === 0) return undefined;

    const encoder = this.#device.createCommandEncoder({ label: "pass timers" });
    const read = this.#queries.resolve(encoder, pairs);
    if (!read) return undefined;
    this.#device.queue.submit([encoder.finish()]);
    const stamps = await read();
    const spans = timingOf(frame) === "whole" ? [{ from: first, to: last }] : passes.map((to) => ({ from: to, to }));
    const readings: Reading[] = [];
    for (const { from, to } of spans) {
      const begin = stamps?.[from.slot.writes?.beginningOfPassWriteIndex ?? -1];
      const end = stamps?.[to.slot.writes?.endOfPassWriteIndex ?? -1];
      if (begin === undefined || end === undefined) return undefined;
      readings.push({ index: from.index, begin, end });
    }
    return readings;
  }
}
