// Counts how many layers each element draws on a pixel, with the page's own shaders. Its draws are repeated into a white
// target of its own, where blending ignores their colours and multiplies each channel by a constant below 1.

import type { FrameElement } from "../frame.js";
import type { Context } from "./context.js";
import { GL, isWebGl2 } from "./natives.js";
import { readPixels } from "./read_pixels.js";
import type { Target } from "./targets.js";

const LONGEST_SIDE_PX = 256;
const MOST_ELEMENTS = 128;
/** In 255ths. Each channel fades more slowly than the one before, and the last by 1 a layer, for 128 layers. */
const FADES = [128, 217, 247, 254] as const;
/** Below this, rounding hides how many layers there were. */
const LEAST_LEVEL = 32;

/** The level of each channel, but the last, after each number of layers. */
const LEVELS = FADES.slice(0, -1).map((fade) => {
  const levels = [255];
  for (let level = 255; level >= LEAST_LEVEL; ) levels.push((level = Math.round((level * fade) / 255)));
  return levels;
});
/** By channel and level, the number of layers that leaves the nearest level. */
const LAYERS = LEVELS.map((levels) =>
  Array.from({ length: 256 }, (_, level) => {
    const distances = levels.map((each) => Math.abs(each - level));
    return distances.indexOf(Math.min(...distances));
  }),
);

interface Scratch {
  readonly framebuffer: WebGLFramebuffer;
  readonly texture: WebGLTexture;
  readonly scale: number;
  readonly size: readonly [number, number];
}

function layersPerPixel(pixels: Uint8Array): number {
  let [fragments, covered] = [0, 0];
  for (let i = 0; i < pixels.length; i += 4) {
    if (pixels[i] === 255) continue;
    const channel = LAYERS.findIndex((_, each) => (pixels[i + each] ?? 0) >= LEAST_LEVEL);
    fragments += LAYERS[channel]?.[pixels[i + channel] ?? 0] ?? 255 - (pixels[i + 3] ?? 0);
    covered++;
  }
  return covered > 0 ? fragments / covered : 0;
}

/** Reading it waits for the GPU's process, so it is kept until the page changes it. */
function blendingRestorer({ native }: Context): () => void {
  const read = (name: number) => native.getParameter(name) as number;
  const factors = [GL.BLEND_SRC_RGB, GL.BLEND_DST_RGB, GL.BLEND_SRC_ALPHA, GL.BLEND_DST_ALPHA].map(read);
  const equations = [GL.BLEND_EQUATION_RGB, GL.BLEND_EQUATION_ALPHA].map(read);
  const color = native.getParameter(GL.BLEND_COLOR) as Float32Array;
  return () => {
    Reflect.apply(native.blendFuncSeparate, undefined, factors);
    Reflect.apply(native.blendEquationSeparate, undefined, equations);
    Reflect.apply(native.blendColor, undefined, color);
  };
}

export class LayerCounts {
  /** Undefined for an element that cannot be counted. */
  private readonly scratches = new Map<FrameElement, Scratch | undefined>();
  private readonly binding: number;

  constructor(private readonly context: Context) {
    this.binding = isWebGl2(context.gl) ? GL.DRAW_FRAMEBUFFER : GL.FRAMEBUFFER;
  }

  /** `draw` issues one of the element's draws, whose primitives are of this `mode`. */
  add(element: FrameElement, mode: unknown, draw: () => void): void {
    const { context } = this;
    const { native, canvasBuffer } = context;
    const { colorMask } = canvasBuffer.settings;
    // These draws have other results, or may have no colour to blend.
    if (context.feedback || context.discards || context.occlusionQueries > 0 || !colorMask.some(Boolean)) return;
    const target = context.targets.drawTarget();
    const blends = native.isEnabled(GL.BLEND);
    native.colorMask(true, true, true, true);
    if (!this.scratches.has(element)) this.scratches.set(element, this.create(target, mode));
    const scratch = this.scratches.get(element);
    if (scratch) {
      context.restoreBlending ??= blendingRestorer(context);
      native.bindFramebuffer(this.binding, scratch.framebuffer);
      native.enable(GL.BLEND);
      native.blendFuncSeparate(GL.ZERO, GL.CONSTANT_COLOR, GL.ZERO, GL.CONSTANT_COLOR);
      native.blendEquationSeparate(GL.FUNC_ADD, GL.FUNC_ADD);
      native.blendColor(FADES[0] / 255, FADES[1] / 255, FADES[2] / 255, FADES[3] / 255);
      context.region.duringScale(scratch.scale, draw);
      context.restoreBlending();
      if (!blends) native.disable(GL.BLEND);
      native.bindFramebuffer(this.binding, target.framebuffer);
    }
    Reflect.apply(native.colorMask, undefined, colorMask);
  }

  /** Gives the elements their counts. */
  finish(): void {
    const { context } = this;
    for (const [element, scratch] of this.scratches) {
      if (!scratch) continue;
      const pixels = new Uint8Array(4 * scratch.size[0] * scratch.size[1]).fill(255);
      readPixels(context, scratch.framebuffer, scratch.size, pixels);
      element.layersPerPixel = layersPerPixel(pixels);
      context.native.deleteFramebuffer(scratch.framebuffer);
      context.native.deleteTexture(scratch.texture);
    }
  }

  /** Drawing to a target whose first colour the shader does not write, as floats, is an error. */
  private writesFloats({ images, framebuffer }: Target): boolean {
    const { gl, native } = this.context;
    if (!images.has(GL.COLOR_ATTACHMENT0)) return false;
    if (!isWebGl2(gl)) return true;
    if (native.getParameter(GL.DRAW_BUFFER0) === GL.NONE) return false;
    const asked = GL.FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE;
    const type: unknown = framebuffer && native.getFramebufferAttachmentParameter(this.binding, GL.COLOR_ATTACHMENT0, asked);
    return type !== GL.INT && type !== GL.UNSIGNED_INT;
  }

  /** It leaves its framebuffer bound. */
  private create(target: Target, mode: unknown): Scratch | undefined {
    if (this.scratches.size >= MOST_ELEMENTS || !this.writesFloats(target)) return undefined;
    const { gl, native, region, canvasBuffer } = this.context;
    // Points and lines keep their width in a smaller viewport, and would pile up there.
    const shrinks = mode === GL.TRIANGLES || mode === GL.TRIANGLE_STRIP || mode === GL.TRIANGLE_FAN;
    const scale = shrinks ? Math.min(LONGEST_SIDE_PX / Math.max(target.width, target.height), 1) : 1;
    const size = [Math.ceil(scale * target.width), Math.ceil(scale * target.height)] as const;

    const [texture, framebuffer] = [native.createTexture(), native.createFramebuffer()];
    const bound = native.getParameter(GL.TEXTURE_BINDING_2D) as WebGLTexture | null;
    native.bindTexture(GL.TEXTURE_2D, texture);
    if (isWebGl2(gl)) native.texStorage2D(GL.TEXTURE_2D, 1, GL.RGBA8, ...size);
    else native.texImage2D(GL.TEXTURE_2D, 0, GL.RGBA, ...size, 0, GL.RGBA, GL.UNSIGNED_BYTE, null);
    native.bindTexture(GL.TEXTURE_2D, bound);
    native.bindFramebuffer(this.binding, framebuffer);
    native.framebufferTexture2D(this.binding, GL.COLOR_ATTACHMENT0, GL.TEXTURE_2D, texture, 0);
    native.clearColor(1, 1, 1, 1);
    region.during("all", () => {
      native.clear(GL.COLOR_BUFFER_BIT);
    });
    Reflect.apply(native.clearColor, undefined, canvasBuffer.settings.clearColor);
    return { framebuffer, texture, scale, size };
  }
}
