import { choice, finite, invalid, knownKeys, mismatch, positive, text } from "../checks.js";
import { Content, type NativeContent } from "../content.js";
import { core } from "../core.js";
import type { Frame, NativeFrame } from "../frame.js";
import { type Point, type Rect, toPoint, toRect } from "../geometry.js";
import { type RenderLimits, renderLimits } from "../limits.js";
import { type Native, Resource } from "../resource.js";
import { checkClass, type NativeDevice, SharedDevice } from "./shared_device.js";

/** The attachments of the page's render pass. */
export interface PassFormat {
  /** It takes premultiplied colour: linear if the format is an sRGB or a float one, else sRGB-encoded. */
  colorFormat: GPUTextureFormat;
  /** Depth is tested and never written. */
  depthFormat?: GPUTextureFormat;
  /** By default "less-equal". */
  depthCompare?: GPUCompareFunction;
  sampleCount?: 1 | 4;
}

export interface SlugOptions extends PassFormat {
  limits?: Partial<Pick<RenderLimits, "drawingWork" | "filterWork">>;
}

/** How content, which lies in the plane z = 0, is seen in the page's pass. */
export interface Camera {
  /** 16 numbers, column-major, from (x, y, 0, 1) of the content to WebGPU's clip space. */
  matrix: ArrayLike<number>;
  /** The pass's viewport, in whole pixels: all of its attachments unless the page sets another. */
  viewport: Rect;
  /** Pixels for each pixel of a non-scaling stroke. */
  pixelRatio?: number;
  /** In perspective, where filters and patterns have their full resolution. By default the viewport's middle. */
  focus?: Point;
}

export interface NativeSlugRenderer extends Native {
  rehearse(content: NativeContent, camera: Camera, encoder: GPUCommandEncoder): void;
  rehearsePlainPaths(encoder: GPUCommandEncoder): void;
  prepare(content: NativeContent, camera: Camera, encoder: GPUCommandEncoder): NativeFrame;
  draw(pass: GPURenderPassEncoder): void;
}

export interface SlugCore {
  createSlugRenderer(device: NativeDevice, format: PassFormat, limits: RenderLimits): NativeSlugRenderer;
}

const COMPARISONS = ["never", "less", "equal", "less-equal", "greater", "not-equal", "greater-equal", "always"];

function toFormat(format: PassFormat): PassFormat {
  const { colorFormat, depthFormat, depthCompare = "less-equal", sampleCount = 1 } = format;
  if (/^(depth|stencil)/.test(text("colorFormat", colorFormat))) {
    throw mismatch("colorFormat", "a colour format", colorFormat);
  }
  if (depthFormat !== undefined && !text("depthFormat", depthFormat).startsWith("depth")) {
    throw mismatch("depthFormat", "a depth format", depthFormat);
  }
  choice("depthCompare", depthCompare, COMPARISONS);
  if (![1, 4].includes(sampleCount)) throw mismatch("sampleCount", "1 or 4", sampleCount);
  return { colorFormat, depthFormat, depthCompare, sampleCount };
}

function toCamera(camera: Camera): Camera {
  knownKeys("camera", camera, ["matrix", "viewport", "pixelRatio", "focus"]);
  if ((camera.matrix as ArrayLike<number> | undefined)?.length !== 16) throw invalid("camera.matrix needs 16 numbers");
  return {
    matrix: Array.from(camera.matrix, (number) => finite("each number of camera.matrix", number)),
    viewport: toRect("camera.viewport", camera.viewport),
    pixelRatio: positive("camera.pixelRatio", camera.pixelRatio ?? 1),
    focus: camera.focus === undefined ? undefined : toPoint("camera.focus", camera.focus),
  };
}

function nativeOf(content: Content): NativeContent {
  if (!(content instanceof Content)) throw mismatch("content", "a Drawing or a Scene", content);
  return content.native;
}

/**
 * Draws content inside the page's own render pass, under any 4x4 matrix. It shows one content through one camera in
 * each submit, so use one for each. They share their pipelines.
 */
export class SlugRenderer extends Resource {
  readonly #shared: SharedDevice;

  private constructor(shared: SharedDevice, options: SlugOptions) {
    super("SlugRenderer", core().createSlugRenderer(shared.native, toFormat(options), renderLimits(options.limits)));
    this.#shared = shared;
  }

  /** It resolves once the pipelines for plain paths and text are compiled. */
  static async create(device: GPUDevice, options: SlugOptions): Promise<SlugRenderer> {
    knownKeys("options", options, ["colorFormat", "depthFormat", "depthCompare", "sampleCount", "limits"]);
    const renderer = new SlugRenderer(await SharedDevice.of(device), options);
    try {
      renderer.#slug.rehearsePlainPaths(device.createCommandEncoder());
      await renderer.#shared.compiled();
      // Only now is it known whether the device can draw in that format.
      renderer.#slug.rehearsePlainPaths(device.createCommandEncoder());
    } catch (error) {
      renderer.dispose();
      throw error;
    }
    return renderer;
  }

  get #slug(): NativeSlugRenderer {
    return this.native as NativeSlugRenderer;
  }

  /**
   * Compiles what the content's layers, masks and filters need, in the background. Otherwise the first `prepare()`
   * that needs them does, which holds up the browser's GPU process meanwhile.
   */
  async compile(content: Content, camera: Camera): Promise<void> {
    this.#slug.rehearse(nativeOf(content), toCamera(camera), this.#shared.device.createCommandEncoder());
    await this.#shared.compiled();
  }

  /**
   * Uploads what has changed, and records the passes for filters, patterns and layers. Call it outside any pass, and
   * submit or drop `encoder` before the next call.
   */
  prepare(content: Content, camera: Camera, encoder: GPUCommandEncoder): Frame {
    const start = performance.now();
    checkClass("encoder", encoder, "GPUCommandEncoder");
    const frame = this.#slug.prepare(nativeOf(content), toCamera(camera), encoder);
    return { ...frame, backend: "slug", cpuMs: performance.now() - start };
  }

  /**
   * Records one draw call, and replaces the pass's pipeline and its bind group 0. While nothing changes, one
   * `prepare()` serves any number of frames. It draws nothing if that failed, or its content is disposed.
   */
  draw(pass: GPURenderPassEncoder): void {
    checkClass("pass", pass, "GPURenderPassEncoder");
    this.#slug.draw(pass);
  }
}
