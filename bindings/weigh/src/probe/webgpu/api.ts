// The WebGPU half of the probe.

import type { Stamps } from "../../protocol.js";
import type { ApiSurvey, GraphicsApi } from "../api.js";
import { onCanvasRead } from "../canvas_reads.js";
import type { Frame } from "../frame.js";
import { activity } from "./activity.js";
import { trackBindGroups } from "./bind_groups.js";
import { trackBundles } from "./bundles.js";
import { ClearedTargets } from "./cleared_targets.js";
import { wrapCommands } from "./commands.js";
import { countWork } from "./counting.js";
import { type ProbedDevice, trackDestruction } from "./devices.js";
import { type Step, trackEncoders } from "./encoders.js";
import { requestTimestamps } from "./feature.js";
import { makeIndirectBuffersReadable } from "./indirect.js";
import { Layers } from "./layers.js";
import { Pass } from "./pass.js";
import { labelCounts, passStacks } from "./pass_survey.js";
import { trackPipelines } from "./pipelines.js";
import { surveyedCanvases, trackTextures } from "./textures.js";
import type { Reading } from "./timers.js";

/** The frames are over by then, so a map that takes longer has been swallowed. */
const MAP_TIMEOUT_MS = 2000;

const pageSetTimeout = globalThis.setTimeout.bind(globalThis);

/** A frame that is timed whole on several devices runs from the earliest beginning to the latest end. */
function joined(readings: Reading[]): Reading {
  return {
    index: 0,
    begin: readings.map(({ begin }) => begin).reduce((a, b) => (a < b ? a : b)),
    end: readings.map(({ end }) => end).reduce((a, b) => (a > b ? a : b)),
  };
}

export class WebGpuApi implements GraphicsApi {
  /** Those that have drawn since the survey began. */
  readonly #devices = new Set<ProbedDevice>();
  #clearedTargets = new ClearedTargets();
  #layers = new Layers();
  /** The present frame's passes that draw, as they were submitted. */
  #passes: Pass[] = [];
  readonly #readings = new WeakMap<Frame, Promise<Reading[]>>();
  readonly #renewWrappers: (() => void) | undefined;

  constructor() {
    if (!("gpu" in navigator)) return;
    requestTimestamps();
    makeIndirectBuffersReadable();
    trackDestruction();
    trackPipelines();
    trackTextures();
    trackBindGroups();
    trackBundles();
    countWork();
    wrapCommands();
    this.#renewWrappers = trackEncoders((step) => {
      this.#submitted(step);
    });
    onCanvasRead((source) => {
      if (activity.frame?.surveying) this.#clearedTargets.read(source);
    });
  }

  get used(): boolean {
    return activity.hasDevice;
  }

  get draws(): number {
    return activity.draws;
  }

  get compiles(): number {
    return activity.compiles;
  }

  get compiling(): boolean {
    return activity.pendingCompiles > 0;
  }

  get loss(): string | undefined {
    return [...this.#devices].find((device) => device.loss)?.loss;
  }

  beginSurvey(): void {
    for (const { timers } of this.#devices) timers?.forgetFrames();
    this.#devices.clear();
    this.#clearedTargets = new ClearedTargets();
    this.#layers = new Layers();
    surveyedCanvases.clear();
    labelCounts.clear();
    passStacks.clear();
  }

  survey(): ApiSurvey | undefined {
    const devices = [...this.#devices];
    if (devices.length === 0) return undefined;
    return {
      adapter: [...new Set(devices.map(({ adapter }) => adapter))].join(" and "),
      canvas: [...surveyedCanvases].sort((a, b) => b.width * b.height - a.width * a.height)[0],
      hasTimers: devices.every(({ timers }) => timers),
      timesElements: false,
      warnings: this.#clearedTargets.warnings(),
      notes: [],
    };
  }

  beginFrame(frame: Frame): void {
    this.#renewWrappers?.();
    this.#passes = [];
    activity.frame = frame;
  }

  endFrame(frame: Frame): void {
    activity.frame = undefined;
    this.#clearedTargets.endFrame();
    if (frame.surveying) this.#layers.endFrame();
    const reads = [...this.#devices].map(async (device) =>
      device.timers?.endFrame(
        frame,
        this.#passes.flatMap(({ listed, setup }) =>
          listed && setup.slot && setup.device === device ? { index: listed.index, slot: setup.slot } : [],
        ),
      ),
    );
    const readings = Promise.all(reads).then((each) => {
      const all = each.every((read) => read !== undefined) ? each.flat() : [];
      return frame.timing.kind === "whole" && all.length > 0 ? [joined(all)] : all;
    });
    // Timers that throw are timers that are missing.
    this.#readings.set(
      frame,
      readings.catch(() => []),
    );
  }

  readPixel(): Promise<void> | undefined {
    if (this.#devices.size === 0) return undefined;
    return Promise.all(Array.from(this.#devices, (device) => device.readPixel())).then(() => undefined);
  }

  async takeStamps(frames: readonly Frame[]): Promise<Stamps[][]> {
    const timeout = new Promise<Reading[]>((resolve) => pageSetTimeout(resolve, MAP_TIMEOUT_MS, []));
    const readings = await Promise.all(frames.map((frame) => Promise.race([this.#readings.get(frame) ?? [], timeout])));
    // A double holds a difference of nanoseconds exactly, but not the clock's own 64 bits.
    const base = readings.flat().find(({ begin }) => begin !== 0n)?.begin ?? 0n;
    return readings.map((frame) =>
      frame.map(({ index, begin, end }) => ({
        index,
        begin_ticks: Number(begin - base),
        end_ticks: Number(end - base),
      })),
    );
  }

  #submitted(step: Step): void {
    const surveying = activity.frame?.surveying;
    if (!(step instanceof Pass)) {
      if (surveying) this.#clearedTargets.read(step);
      return;
    }
    const { frame, device, survey } = step.setup;
    if (surveying && survey) {
      this.#clearedTargets.pass(survey);
      this.#layers.pass(survey, device);
    }
    if (!step.listed) return;
    this.#devices.add(device);
    activity.frame?.passes.push(step.listed);
    // The queries of a pass that an earlier frame recorded have been handed out again.
    if (frame === activity.frame) this.#passes.push(step);
  }
}
