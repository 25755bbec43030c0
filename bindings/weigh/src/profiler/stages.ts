// The stages of a frame, and what the timers of either graphics API need of the profiler.

import type { TimedFrame } from "./timeline.js";

interface Stage {
  /** Stages that share a label in a frame are added up. */
  label: string;
  /** A stage with `false` is skipped. */
  enabled?: boolean;
}

/** One pass. Give it attachments and `render`, or `compute`. */
export interface WebGpuStage extends Stage {
  colorAttachments?: (GPURenderPassColorAttachment | null)[];
  depthStencilAttachment?: GPURenderPassDepthStencilAttachment;
  /** The views that it samples, so that clearing one that nothing has read can be warned of. */
  reads?: readonly (GPUTextureView | GPUTexture)[];
  render?: (pass: GPURenderPassEncoder) => void;
  compute?: (pass: GPUComputePassEncoder) => void;
}

export interface WebGlStage extends Stage {
  /** It is bound before the stage. The canvas is `null`. */
  framebuffer?: WebGLFramebuffer | null;
  /** The colour that the stage starts by clearing to. */
  clear?: readonly [red: number, green: number, blue: number, alpha: number];
  /** The framebuffers whose pictures it samples or copies. */
  reads?: readonly (WebGLFramebuffer | null)[];
  render?: (gl: WebGL2RenderingContext) => void;
}

/** Samples that are not in the statistics. */
export interface LostSamples {
  /** Frames left untimed so as not to stall. */
  ringFull: number;
  /** Frames whose readings could not be read, or were disjoint. */
  failedReads: number;
  /** Passes beyond `maxPasses`. */
  untimedPasses: number;
  /** Readings that were negative or too long. */
  rejected: number;
}

export interface TimerHost {
  readonly maxPasses: number;
  readonly ringFrames: number;
  readonly lost: Omit<LostSamples, "rejected">;
  deliver(frame: TimedFrame): void;
}

export function enabledOf<Given extends Stage>(stages: Iterable<Given>): Given[] {
  const all = [...stages];
  const unlabelled = all.findIndex((stage: Partial<Stage> | undefined) => typeof stage?.label !== "string");
  if (unlabelled >= 0) throw new TypeError(`PassProfiler: stage ${String(unlabelled)} has no label: give it a string`);
  return all.filter(({ enabled }) => enabled ?? true);
}
