// What the probe knows of each of the page's WebGL contexts, and the wrapping of their methods.

import type { Frame } from "../frame.js";
import { wrap } from "../wrap.js";
import { CanvasBuffer } from "./canvas_buffer.js";
import { type Gl, type Natives, nativesOf, PROTOTYPES } from "./natives.js";
import { ContextFrame } from "./passes.js";
import type { Program } from "./programs.js";
import { Region } from "./region.js";
import { Targets } from "./targets.js";
import { Timers } from "./timers.js";

export type Method = (...parameters: never[]) => unknown;

export class Context {
  readonly native: Natives;
  readonly targets: Targets;
  readonly region: Region;
  readonly canvasBuffer: CanvasBuffer;
  readonly timers: Timers;
  /** Its part of the current frame, from its first clear or draw in that. */
  drawing: ContextFrame | undefined;

  program: Program | undefined;
  /** Transform feedback has begun, so a draw appends to buffers and cannot be repeated. */
  feedback = false;
  /** RASTERIZER_DISCARD is enabled. */
  discards = false;
  /** How many queries of samples are open. */
  occlusionQueries = 0;
  /** Puts back the page's blending, as it was read. Unset when the page changes that. */
  restoreBlending: (() => void) | undefined;
  activeUnit = 0;
  /** By unit and binding point. */
  readonly textures = new Map<number, WebGLTexture | null>();
  /** The uniforms set since the last draw, while draws are being repeated. */
  readonly uniformCalls: (() => void)[] = [];
  /** It stays set: a context that is restored starts afresh. */
  lost = false;
  hasDrawn = false;
  /** It is of WebGL 2, on a software driver. A survey finds that out. */
  drawsSpecks = false;

  constructor(
    readonly gl: Gl,
    number: number,
  ) {
    this.native = nativesOf(gl);
    this.targets = new Targets(gl, this.native, number);
    this.region = new Region(this.native);
    this.canvasBuffer = new CanvasBuffer(this.native, this.region);
    this.timers = new Timers(gl, this.native);
  }
}

export class Contexts {
  frame: Frame | undefined;
  /** The parts of the current frame. */
  readonly drawings: ContextFrame[] = [];
  draws = 0;
  compiles = 0;
  /** Some context that had drawn is lost, and has not been restored. */
  losses = 0;

  private readonly all = new WeakMap<Gl, Context>();
  private count = 0;
  private latest: Context | undefined;

  of(gl: Gl): Context {
    if (this.latest?.gl === gl) return this.latest;
    return (this.latest = this.all.get(gl) ?? this.add(gl));
  }

  /** Undefined between frames. */
  drawing(context: Context): ContextFrame | undefined {
    if (context.drawing || !this.frame || context.native.isContextLost()) return context.drawing;
    context.drawing = new ContextFrame(context, this.frame);
    this.drawings.push(context.drawing);
    return context.drawing;
  }

  /** Replaces a method in both versions of WebGL. */
  intercept(name: keyof Gl, wrapper: (original: Method) => (this: Gl, ...parameters: never[]) => unknown): void {
    for (const prototype of PROTOTYPES) wrap(prototype, name, (original) => wrapper(original as Method));
  }

  /** Tells `listener` of each call, before it is made. */
  observe(name: keyof Gl, listener: (context: Context, ...parameters: never[]) => void): void {
    const of = this.of.bind(this);
    this.intercept(
      name,
      (original) =>
        function (...parameters) {
          listener(of(this), ...parameters);
          return original.apply(this, parameters);
        },
    );
  }

  private add(gl: Gl): Context {
    const context = new Context(gl, this.count++);
    this.all.set(gl, context);
    const canvas: EventTarget = gl.canvas;
    const forget = () => {
      if (context.lost && context.hasDrawn) this.losses--;
      this.all.delete(gl);
      this.latest = undefined;
    };
    const lose = () => {
      context.lost = true;
      if (context.hasDrawn) this.losses++;
    };
    // Capturing, so that these come before the page's listeners, which set the context up again.
    canvas.addEventListener("webglcontextlost", lose, { capture: true, once: true });
    canvas.addEventListener("webglcontextrestored", forget, { capture: true, once: true });
    return context;
  }
}
