// Records and times stages on a WebGPU device.

import { TIMESTAMP_FEATURE, TimestampQueries } from "../webgpu_queries.js";
import type { LostDrawing } from "./lost_drawing.js";
import { enabledOf, type TimerHost, type WebGpuStage } from "./stages.js";

export class WebGpuStages {
  readonly missing = `the device was not requested with "${TIMESTAMP_FEATURE}"`;
  readonly #device: GPUDevice;
  readonly #host: TimerHost;
  readonly #lostDrawing: LostDrawing;
  #queries: TimestampQueries | undefined;
  /** Of the passes timed so far. Undefined between frames, and in one that is not timed. */
  #labels: string[] | undefined;
  #read: (() => Promise<BigUint64Array | undefined>) | undefined;
  readonly #inFlight = new Set<Promise<void>>();

  constructor(device: GPUDevice, host: TimerHost, lostDrawing: LostDrawing) {
    this.#device = device;
    this.#host = host;
    this.#lostDrawing = lostDrawing;
    if (!device.features.has(TIMESTAMP_FEATURE)) return;
    this.#queries = new TimestampQueries(device, host.maxPasses);
    this.#queries.reserve(host.ringFrames);
  }

  get supported(): boolean {
    return this.#queries !== undefined;
  }

  frame(stages: Iterable<WebGpuStage>): void {
    const encoder = this.#device.createCommandEncoder();
    this.beginFrame();
    this.record(encoder, stages);
    this.resolve(encoder);
    this.#device.queue.submit([encoder.finish()]);
    this.endFrame();
  }

  beginFrame(): void {
    this.#lostDrawing.beginFrame();
    this.#read = undefined;
    this.#labels = this.#queries?.full === false ? [] : undefined;
    if (this.#queries?.full) this.#host.lost.ringFull++;
  }

  timestampWrites(label: string): GPURenderPassTimestampWrites | undefined {
    // A pass after the resolve would not be read.
    if (!this.#queries || !this.#labels || this.#read) return undefined;
    if (this.#labels.length === this.#host.maxPasses) {
      this.#host.lost.untimedPasses++;
      return undefined;
    }
    const end = 2 * this.#labels.push(label) - 1;
    return { querySet: this.#queries.querySet, beginningOfPassWriteIndex: end - 1, endOfPassWriteIndex: end };
  }

  record(encoder: GPUCommandEncoder, stages: Iterable<WebGpuStage>): void {
    for (const stage of enabledOf(stages)) {
      const { label, colorAttachments = [], depthStencilAttachment } = stage;
      const renders = colorAttachments.length > 0 || depthStencilAttachment !== undefined;
      if (renders ? stage.compute : stage.render) {
        throw new TypeError(`PassProfiler: stage "${label}" needs either attachments and render(), or compute() alone`);
      }
      const attachments = colorAttachments.flatMap((color) =>
        color ? { view: color.view, resolveTarget: color.resolveTarget, clears: color.loadOp === "clear" } : [],
      );
      this.#lostDrawing.stage(label, attachments, stage.reads);
      const timestampWrites = this.timestampWrites(label);
      if (renders) {
        const pass = encoder.beginRenderPass({ label, colorAttachments, depthStencilAttachment, timestampWrites });
        stage.render?.(pass);
        pass.end();
      } else {
        const pass = encoder.beginComputePass({ label, timestampWrites });
        stage.compute?.(pass);
        pass.end();
      }
    }
  }

  resolve(encoder: GPUCommandEncoder): void {
    if (this.#labels?.length) this.#read = this.#queries?.resolve(encoder, this.#labels.length);
  }

  endFrame(): void {
    const labels = this.#labels;
    this.#labels = undefined;
    if (!labels?.length) return;
    const reading = Promise.resolve(this.#read?.()).then((stamps) => {
      this.#inFlight.delete(reading);
      if (stamps) this.#host.deliver([labels, stamps]);
      else if (this.supported) this.#host.lost.failedReads++;
    });
    this.#inFlight.add(reading);
  }

  async flush(): Promise<void> {
    await Promise.all(this.#inFlight);
  }

  dispose(): void {
    this.#queries?.dispose();
    this.#queries = this.#labels = undefined;
  }
}
