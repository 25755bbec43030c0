import type { Rect } from "./geometry.js";

/** SIMD code, compute shaders, or render passes. */
export type Backend = "cpu" | "tile" | "slug";

/** Work done. Unlike times, counts are the same on every run. On the CPU all but `pathEncodes` are 0. */
export interface Counters {
  readonly submits: number;
  readonly bufferCreates: number;
  readonly textureCreates: number;
  readonly bindGroupCreates: number;
  readonly pipelineCreates: number;
  /** Texture views, samplers and query sets. */
  readonly otherCreates: number;
  readonly pathEncodes: number;
  readonly bufferWrites: number;
  readonly bufferWriteBytes: number;
  readonly textureWriteBytes: number;
  readonly drawCalls: number;
  readonly dispatches: number;
  readonly pipelineSwitches: number;
  /** Allocations for one use, made because a pool was at its cap. */
  readonly poolOverflows: number;
  /** Earlier frames that are now known to have kept their old pixels. They are drawn again. */
  readonly incompleteFrames: number;
}

export interface PassTime {
  readonly label: string;
  /** The latest reading. */
  readonly ms: number;
  /** A moving average, which means more than one reading of a coarse timer. */
  readonly averageMs: number;
}

/** How far pass times can be believed. Browsers round all their timers. */
export interface TimerTrust {
  /** "coarse" is honest, but in steps so large that only averages mean anything. */
  readonly verdict: "trusted" | "coarse" | "untrusted" | "unsupported";
  readonly resolutionMs: number;
  /** Why it is not "trusted". */
  readonly reasons: readonly string[];
}

export interface Frame {
  /** False when nothing had changed, or the GPU could take no more frames yet. */
  readonly drawn: boolean;
  /** The canvas is not yet known to hold the whole picture. The view sees to that by itself. */
  readonly pending: boolean;
  readonly backend: Backend;
  /** The time that the call took on this thread. */
  readonly cpuMs: number;
  /** The pixels that were drawn again. */
  readonly damage: Rect;
  readonly counters: Counters;
  /** What the back end holds for scenes and as working memory: the GPU's, or the module's. */
  readonly memoryBytes: number;
  /** While profiling, those of the latest frame whose readings have come back: on a GPU, an earlier one. */
  readonly passes: readonly PassTime[];
  /** Null unless profiling. */
  readonly timers: TimerTrust | null;
}

export type NativeFrame = Omit<Frame, "backend" | "cpuMs">;

/** @internal */
export const NOTHING_DRAWN: NativeFrame = {
  drawn: false,
  pending: false,
  damage: { x: 0, y: 0, width: 0, height: 0 },
  counters: {
    submits: 0,
    bufferCreates: 0,
    textureCreates: 0,
    bindGroupCreates: 0,
    pipelineCreates: 0,
    otherCreates: 0,
    pathEncodes: 0,
    bufferWrites: 0,
    bufferWriteBytes: 0,
    textureWriteBytes: 0,
    drawCalls: 0,
    dispatches: 0,
    pipelineSwitches: 0,
    poolOverflows: 0,
    incompleteFrames: 0,
  },
  memoryBytes: 0,
  passes: [],
  timers: null,
};
