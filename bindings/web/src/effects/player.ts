// The frames of a graph, and their ways out: to a canvas, or back to JavaScript.

import { invalid } from "../checks.js";
import { DruseError } from "../errors.js";
import { type Counters, NOTHING_DRAWN, type PassTime } from "../frame.js";
import type { SharedDevice } from "../gpu/shared_device.js";
import { Picture } from "../picture.js";
import { type Canvas, PixelPresenter, type Presenter, TexturePresenter } from "../view/presenters.js";
import type { Graph } from "./graph.js";
import type { NativeReport } from "./native.js";
import { ContentNode, ImageNode } from "./sources.js";

export interface EffectsFrame {
  /** The output is not final: edits are being compiled, or a scene is not known to be whole. Draw again. */
  readonly pending: boolean;
  /** How many passes ran. Those whose inputs and values are as before do not. */
  readonly passCount: number;
  /** The time that the call took on this thread. */
  readonly cpuMs: number;
  readonly counters: Counters;
  /** While profiling on a device, those of the latest frame whose readings have come back. */
  readonly passes: readonly PassTime[];
}

/** A frame that is being read back. */
interface Reading {
  readonly shared: SharedDevice | null;
  picture?: Picture;
}

const STOPPED: NativeReport = { pending: true, passCount: 0, counters: NOTHING_DRAWN.counters, passes: [] };
/** `Graph::kMaxUncollected` */
const MOST_READINGS = 3;

export class Player {
  profiling = false;
  readonly #graph: Graph;
  readonly #canvas: Canvas | undefined;
  #presenter: Presenter | undefined;
  /** Oldest first. */
  #readings: Reading[] = [];
  /** A call of render() has not run its frame yet. */
  #owesFrame = false;

  constructor(graph: Graph, canvas: Canvas | undefined) {
    this.#graph = graph;
    this.#canvas = canvas;
    this.#present();
  }

  draw(time: number): EffectsFrame {
    const start = performance.now();
    this.#refresh();
    const state = this.#graph.advance();
    const report = state === "stopped" ? STOPPED : this.#run(time);
    return { ...report, pending: report.pending || state !== "compiled", cpuMs: performance.now() - start };
  }

  async finished(time: number): Promise<EffectsFrame> {
    await this.#contentReady();
    this.#refresh();
    return this.#graph.until(() => {
      const start = performance.now();
      const report = this.#run(time);
      return report.pending ? undefined : { ...report, cpuMs: performance.now() - start };
    });
  }

  async render(time: number): Promise<Picture> {
    // The earlier call's frame would show the values that were set for this one.
    if (this.#owesFrame) throw invalid("an earlier render() still waits for its frame: await it before the next");
    for (;;) {
      const reading = await this.#startReading(time);
      const picture = await this.#finishReading(reading);
      if (picture) return picture;
    }
  }

  dispose(): void {
    if (this.#presenter instanceof TexturePresenter) this.#presenter.dispose();
  }

  /** Nothing if no drawing waits for a file, so that a frame need not wait even for a microtask. */
  #contentReady(): Promise<unknown> | undefined {
    const contents = this.#graph.nodes.filter((node) => node instanceof ContentNode);
    const pending = contents.flatMap(({ content }) => content.pending ?? []);
    return pending.length > 0 ? Promise.all(pending) : undefined;
  }

  #refresh(): void {
    for (const node of this.#graph.nodes) if (node instanceof ImageNode) node.refresh();
  }

  /** The canvas's presenter, for the device that the graph is on now. */
  #present(): Presenter | undefined {
    const [canvas, { shared, settings, noteLateError }] = [this.#canvas, this.#graph];
    const known = this.#presenter;
    if (!canvas || (known && (known instanceof PixelPresenter || known.shared === shared))) return known;
    this.#presenter = shared ? TexturePresenter.on(canvas, shared, noteLateError) : PixelPresenter.on(canvas);
    if (!this.#presenter) throw invalid(`the canvas has another kind of context than "${shared ? "webgpu" : "2d"}"`);
    Object.assign(canvas, settings.size);
    return this.#presenter;
  }

  /** Runs one frame. If it is whole and there is a `reading`, that is on its way afterwards. */
  #run(time: number, reading?: Reading): NativeReport {
    const { native, shared } = this.#graph;
    const presenter = this.#present();
    const output = presenter instanceof TexturePresenter && native.texture();
    const present = output ? presenter.presenting(output) : undefined;
    const readBack = reading !== undefined || presenter instanceof PixelPresenter;
    const report = native.render({ time, readBack, present, profiling: this.profiling }) ?? STOPPED;
    if (!readBack || report.pending) return report;

    const data = shared ? null : native.tryCollect();
    if (data && presenter) presenter.showPixels(data.pixels, data.width, { x: 0, y: 0, ...this.#graph.settings.size });
    if (reading && data) reading.picture = Picture.from(data);
    else if (reading) this.#readings.push(reading);
    return report;
  }

  async #startReading(time: number): Promise<Reading> {
    const graph = this.#graph;
    const attempt = () => {
      this.#readings = this.#readings.filter(({ shared }) => shared === graph.shared);
      if (this.#readings.length === MOST_READINGS) return undefined;
      this.#refresh();
      // A video of a new size is an edit.
      if (graph.advance() !== "compiled") return undefined;
      const reading = { shared: graph.shared };
      if (this.#run(time, reading).pending) return undefined;
      this.#owesFrame = isOwed = false;
      return reading;
    };
    let isOwed = (this.#owesFrame = true);
    try {
      const ready = this.#contentReady();
      if (ready) await ready;
      return await graph.until(attempt);
    } finally {
      if (isOwed as boolean) this.#owesFrame = false;
    }
  }

  /** Nothing if the frame went with its device. */
  async #finishReading(reading: Reading): Promise<Picture | undefined> {
    const { shared } = reading;
    const isLost = () => shared?.lost ?? false;
    while (!reading.picture && !isLost()) {
      if (this.#readings[0] !== reading || !(await this.#collect(reading))) await this.#graph.progress();
    }
    return reading.picture;
  }

  /** Whether the oldest reading, which this is, has arrived. */
  async #collect(reading: Reading): Promise<boolean> {
    try {
      const data = this.#graph.native.tryCollect();
      if (!data) return false;
      this.#readings.shift();
      reading.picture = Picture.from(data);
      return true;
    } catch (error) {
      this.#readings.shift();
      // Calls fail a moment before the browser says that their device is lost.
      await reading.shared?.progress();
      if (error instanceof DruseError && reading.shared?.lost) return false;
      throw error;
    }
  }
}
