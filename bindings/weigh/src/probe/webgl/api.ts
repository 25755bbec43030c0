// WebGL 2 and WebGL 1, for the frame driver.

import type { Stamps } from "../../protocol.js";
import { isSoftware } from "../../software.js";
import type { ApiSurvey, GraphicsApi } from "../api.js";
import { onCanvasRead } from "../canvas_reads.js";
import type { Frame } from "../frame.js";
import { wrap } from "../wrap.js";
import { type Context, Contexts } from "./context.js";
import { GL, isWebGl2 } from "./natives.js";
import type { ContextFrame } from "./passes.js";
import { Programs } from "./programs.js";
import { readCanvasPixel } from "./read_pixels.js";
import type { Stretch } from "./timers.js";
import { wrapDraws } from "./wrap_draws.js";
import { wrapResources } from "./wrap_resources.js";
import { wrapState } from "./wrap_state.js";

/** A frame's stretches, added up by pass and laid end to end. A frame with a reading missing has none. */
function stampsOf(stretches: Stretch[]): Stamps[] {
  const durations = new Map<number, number>();
  for (const { index, elapsedNs } of stretches) {
    if (elapsedNs === undefined) return [];
    if (index !== undefined) durations.set(index, (durations.get(index) ?? 0) + elapsedNs);
  }
  let ticks = 0;
  return [...durations].map(([index, elapsedNs]) => ({ index, begin_ticks: ticks, end_ticks: (ticks += elapsedNs) }));
}

function adapterOf({ native }: Context): string {
  const info = native.getExtension("WEBGL_debug_renderer_info");
  return String(native.getParameter(info?.UNMASKED_RENDERER_WEBGL ?? GL.RENDERER));
}

function area({ gl }: Context): number {
  return gl.drawingBufferWidth * gl.drawingBufferHeight;
}

export class WebGlApi implements GraphicsApi {
  private readonly contexts = new Contexts();
  private readonly programs = new Programs(this.contexts);
  private readonly surveyed = new Set<Context>();
  private readonly warnings = new Set<string>();
  /** Those that have drawn since the last read. */
  private readonly busy = new Set<Context>();
  private readonly timed = new Map<Frame, ContextFrame[]>();
  private readonly canvases: WeakRef<HTMLCanvasElement>[] = [];

  constructor() {
    const { contexts, canvases } = this;
    wrap(
      HTMLCanvasElement.prototype,
      "getContext",
      (original) =>
        function (...parameters) {
          const context: unknown = Reflect.apply(original, this, parameters);
          if (context instanceof GL || context instanceof WebGLRenderingContext) canvases.push(new WeakRef(this));
          return context;
        },
    );
    wrapState(contexts, this.programs);
    wrapResources(contexts);
    wrapDraws(contexts);
    onCanvasRead((source) => {
      for (const { survey } of contexts.drawings) survey?.unread.noteReadOf(source);
    });
  }

  /** A context that compiles nothing, on a canvas that is not shown, only tests what the browser has. */
  get used(): boolean {
    return this.compiles > 0 || this.canvases.some((canvas) => canvas.deref()?.isConnected);
  }

  get draws(): number {
    return this.contexts.draws;
  }

  get compiles(): number {
    return this.contexts.compiles;
  }

  get compiling(): boolean {
    return this.programs.compiling;
  }

  get loss(): string | undefined {
    const surveyed = [...this.surveyed];
    const lost =
      surveyed.length > 0 ? surveyed.some(({ lost, native }) => lost || native.isContextLost()) : this.contexts.losses > 0;
    if (!lost) return undefined;
    return (
      "the page's WebGL context was lost, as happens when a frame takes too long or too much memory: " +
      "try a smaller window or a lighter scene"
    );
  }

  beginSurvey(): void {
    this.surveyed.clear();
    this.warnings.clear();
  }

  survey(): ApiSurvey | undefined {
    const contexts = [...this.surveyed].sort((a, b) => area(b) - area(a));
    const [largest] = contexts;
    if (!largest) return undefined;
    const hasTimers = contexts.map(({ timers }) => timers.find()).every(Boolean);
    for (const context of contexts) context.drawsSpecks = isWebGl2(context.gl) && isSoftware(adapterOf(context));
    const notes = [];
    if (contexts.length > 1) notes.push(`the frame is drawn with ${String(contexts.length)} WebGL contexts`);
    if (!contexts.every(({ gl }) => isWebGl2(gl))) notes.push("passes are timed only in WebGL 2, and this is WebGL 1");
    return {
      adapter: adapterOf(largest),
      canvas: largest.gl.canvas,
      hasTimers,
      timesElements: hasTimers,
      countsLayersInFrames: true,
      warnings: [...this.warnings],
      notes,
    };
  }

  beginFrame(frame: Frame): void {
    this.contexts.frame = frame;
  }

  endFrame(frame: Frame): void {
    this.contexts.frame = undefined;
    const drawings = this.contexts.drawings.splice(0);
    if (frame.timing.kind !== "off") this.timed.set(frame, drawings);
    for (const drawing of drawings) {
      drawing.end();
      this.busy.add(drawing.context);
      if (!drawing.survey) continue;
      if (drawing.context.hasDrawn) this.surveyed.add(drawing.context);
      for (const warning of drawing.survey.unread.warnings()) this.warnings.add(warning);
    }
  }

  readPixel(): undefined {
    for (const context of this.busy) readCanvasPixel(context);
    this.busy.clear();
  }

  async takeStamps(frames: readonly Frame[]): Promise<Stamps[][]> {
    const drawings = frames.map((frame) => this.timed.get(frame) ?? []);
    this.timed.clear();
    await Promise.all([...new Set(drawings.flat().map(({ context }) => context.timers))].map((timers) => timers.read()));
    return drawings.map((ofFrame) => stampsOf(ofFrame.flatMap(({ stretches }) => stretches)));
  }
}
