import { MOST_TIMED_PASSES } from "../webgpu_queries.js";
import { Hud, type HudContents } from "./hud.js";
import { LostDrawing } from "./lost_drawing.js";
import type { LostSamples, TimerHost, WebGlStage, WebGpuStage } from "./stages.js";
import { type PassStatistics, Timeline, type TimelineOptions } from "./timeline.js";
import { WebGlStages } from "./webgl_stages.js";
import { WebGpuStages } from "./webgpu_stages.js";

export interface PassProfilerOptions extends Partial<TimelineOptions> {
  /** How many frames may be in flight before one is left untimed. 16 by default. */
  ringFrames?: number;
}

export type StageOf<Context> = Context extends GPUDevice ? WebGpuStage : WebGlStage;

const OPTIONS = {
  ringFrames: { normal: 16, least: 1, most: 1024, whole: true },
  maxPasses: { normal: 64, least: 1, most: MOST_TIMED_PASSES, whole: true },
  smoothing: { normal: 0.15, least: 0.001, most: 1, whole: false },
  maxSampleMs: { normal: 200, least: 0.001, most: Infinity, whole: false },
  hottestMargin: { normal: 0.1, least: 0, most: Infinity, whole: false },
};

function checked(options: PassProfilerOptions): Required<PassProfilerOptions> {
  const unknown = Object.keys(options).find((name) => !Object.hasOwn(OPTIONS, name));
  if (unknown) throw new TypeError(`PassProfiler: "${unknown}" is no option: use ${Object.keys(OPTIONS).join(", ")}`);
  const entries = Object.entries(OPTIONS).map(([name, { normal, least, most, whole }]) => {
    const value: unknown = options[name as keyof PassProfilerOptions] ?? normal;
    if (typeof value === "number" && value >= least && value <= most && (!whole || Number.isInteger(value))) {
      return [name, value];
    }
    const range = `${whole ? "a whole" : "a"} number from ${String(least)} to ${String(most)}`;
    throw new RangeError(`PassProfiler: ${name} is ${String(value)}, and must be ${range}`);
  });
  return Object.fromEntries(entries) as Required<PassProfilerOptions>;
}

/**
 * Times the stages of a frame on the GPU, and never waits for it. Readings come back a few frames late. Without
 * timers the stages run untimed.
 *
 *     const profiler = new PassProfiler(device);
 *     profiler.frame([{ label: "scene", colorAttachments, render: drawScene }]);
 */
export class PassProfiler<Context extends GPUDevice | WebGL2RenderingContext = GPUDevice> {
  /** Settles when the statistics' WebAssembly module has loaded. Frames need not wait for it. */
  readonly ready: Promise<void>;
  readonly #stages: WebGpuStages | WebGlStages;
  readonly #timeline: Timeline;
  readonly #lostDrawing = new LostDrawing();
  readonly #lost = { ringFull: 0, failedReads: 0, untimedPasses: 0 };
  #hud: Hud | undefined;

  constructor(context: Context, options: PassProfilerOptions = {}) {
    const settings = checked(options);
    const host: TimerHost = {
      ...settings,
      lost: this.#lost,
      deliver: (frame) => {
        this.#timeline.add(frame);
        this.#hud?.refreshSoon();
      },
    };
    // Either may come from another realm, or be wrapped.
    const has = (method: string) => method in Object(context);
    if (has("createCommandEncoder")) {
      this.#stages = new WebGpuStages(context as GPUDevice, host, this.#lostDrawing);
    } else if (has("beginQuery")) {
      this.#stages = new WebGlStages(context as WebGL2RenderingContext, host, this.#lostDrawing);
    } else {
      throw new TypeError("PassProfiler: the first argument must be a GPUDevice or a WebGL2RenderingContext");
    }
    this.#timeline = new Timeline(settings);
    this.ready = this.#timeline.ready.then(() => this.#hud?.refreshSoon());
  }

  /** Whether the device has `timestamp-query`, or the context `EXT_disjoint_timer_query_webgl2`. */
  get supported(): boolean {
    return this.#stages.supported;
  }

  /** Draws one frame of the enabled stages, in order. On WebGPU that is one command encoder and one submit. */
  frame(stages: Iterable<StageOf<Context>>): void {
    this.#stages.frame(stages as Iterable<WebGpuStage & WebGlStage>);
    this.#hud?.refreshSoon();
  }

  /** Starts a frame that you encode and submit yourself. One that was not ended is forgotten. */
  beginFrame(this: PassProfiler): void {
    this.#webGpu("beginFrame").beginFrame();
  }

  /** Opens a pass for each enabled stage, in order, and calls the stage to fill it. */
  record(this: PassProfiler, encoder: GPUCommandEncoder, stages: Iterable<WebGpuStage>): void {
    this.#webGpu("record").record(encoder, stages);
  }

  /** For the descriptor of a pass that you open yourself. Undefined if that pass is not to be timed. */
  timestampWrites(this: PassProfiler, label: string): GPURenderPassTimestampWrites | undefined {
    return this.#webGpu("timestampWrites").timestampWrites(label);
  }

  /** Call after the frame's last pass, with the encoder that is submitted last. */
  resolve(this: PassProfiler, encoder: GPUCommandEncoder): void {
    this.#webGpu("resolve").resolve(encoder);
  }

  /** Call after the frame's last submit. */
  endFrame(this: PassProfiler): void {
    this.#webGpu("endFrame").endFrame();
    this.#hud?.refreshSoon();
  }

  /** The current passes, by falling moving average. A pass leaves when 30 timed frames have been without it. */
  report(): PassStatistics[] {
    return this.#timeline.native?.report() ?? [];
  }

  /** The label of the costliest pass, which changes only when another is clearly costlier. */
  hottest(): string | undefined {
    const label = this.#timeline.native?.hottest();
    return label === "" ? undefined : label;
  }

  /** Of whole frames: the latest end minus the earliest beginning. */
  total(): PassStatistics | undefined {
    const total = this.#timeline.native?.total();
    return total?.count ? total : undefined;
  }

  /** The largest step that all readings so far are multiples of, or 0 if the timer has not moved. */
  resolutionMs(): number {
    return this.#timeline.native?.resolutionMs() ?? 0;
  }

  lost(): LostSamples {
    return { ...this.#lost, rejected: this.#timeline.native?.rejectedSamples() ?? 0 };
  }

  /** Wasted work seen in the lists of stages so far, each case once. */
  warnings(): string[] {
    return [...this.#lostDrawing.warnings];
  }

  /** Waits until the frames drawn so far are in the statistics. */
  async flush(): Promise<void> {
    await Promise.all([this.ready, this.#stages.flush()]);
    this.#hud?.refresh();
  }

  /** Forgets every sample so far. */
  clear(): void {
    this.#timeline.clear();
    Object.assign(this.#lost, { ringFull: 0, failedReads: 0, untimedPasses: 0 });
    this.#hud?.refresh();
  }

  /** Adds a panel that follows report(), and returns it. Its `style` moves it, and its `remove()` hides it. */
  showHud(parent: ParentNode = document.body): HTMLElement {
    this.#hud ??= new Hud(() => this.#hudContents());
    parent.append(this.#hud.element);
    this.#hud.refresh();
    return this.#hud.element;
  }

  /** Frees the queries, the statistics and the panel. Later frames run untimed. */
  dispose(): void {
    this.#stages.dispose();
    this.#timeline.dispose();
    this.#hud?.remove();
    this.#hud = undefined;
  }

  #webGpu(method: string): WebGpuStages {
    if (this.#stages instanceof WebGpuStages) return this.#stages;
    throw new TypeError(`PassProfiler: ${method}() is for WebGPU: on WebGL2 give frame() the stages`);
  }

  #hudContents(): HudContents {
    const { rejected } = this.lost();
    const remarks = [
      ...(this.supported ? [] : [`untimed: ${this.#stages.missing}`]),
      ...(rejected > 0 ? [`rejected as negative or over maxSampleMs: ${String(rejected)}`] : []),
      ...this.warnings(),
    ];
    return { passes: this.report(), hottest: this.hottest(), totalMs: this.total()?.averageMs, remarks };
  }
}
