// The two ways to a canvas. It keeps the first kind of context that it is asked for.

import type { DruseError } from "../errors.js";
import type { Rect } from "../geometry.js";
import type { SharedDevice } from "../gpu/shared_device.js";

export type Canvas = HTMLCanvasElement | OffscreenCanvas;

/** Through a 2D context, which takes straight alpha. */
export class PixelPresenter {
  /** All current browsers allow a canvas this large, if its area is not too. */
  static readonly MAX_SIDE = 16384;
  readonly #context: CanvasImageData;

  constructor(context: CanvasImageData) {
    this.#context = context;
  }

  /** Nothing if the canvas has another kind of context. */
  static on(canvas: Canvas): PixelPresenter | undefined {
    const context = (canvas as HTMLCanvasElement).getContext("2d");
    return context ? new PixelPresenter(context) : undefined;
  }

  /** `pixels` are the whole picture's. */
  showPixels(pixels: Uint8Array, width: number, damage: Rect): void {
    const whole = new Uint8ClampedArray(pixels.buffer as ArrayBuffer, pixels.byteOffset, pixels.length);
    this.#context.putImageData(new ImageData(whole, width), 0, 0, damage.x, damage.y, damage.width, damage.height);
  }
}

/**
 * Through a WebGPU context, which takes premultiplied alpha. A canvas's texture lasts for one frame only, so the
 * picture is kept in another. All back ends draw into that, so a frame that comes out incomplete leaves the CPU's.
 */
export class TexturePresenter {
  /** WebGPU's default limit, which the shaders' coordinates are sized for. */
  static readonly MAX_SIDE = 8192;
  readonly shared: SharedDevice;
  readonly #context: GPUCanvasContext;
  readonly #onError: (error: DruseError) => void;
  #texture: GPUTexture | undefined;
  #isConfigured = false;

  private constructor(context: GPUCanvasContext, shared: SharedDevice, onError: (error: DruseError) => void) {
    this.shared = shared;
    this.#context = context;
    this.#onError = onError;
  }

  /** Nothing if the canvas has another kind of context. */
  static on(canvas: Canvas, shared: SharedDevice, onError: (error: DruseError) => void): TexturePresenter | undefined {
    const context = (canvas as HTMLCanvasElement).getContext("webgpu");
    return context ? new TexturePresenter(context, shared, onError) : undefined;
  }

  /** The kept picture, at the canvas's size. A new one starts as a copy of the last. */
  get texture(): GPUTexture {
    const { width, height } = this.#context.canvas;
    const last = this.#texture;
    if (last?.width === width && last.height === height) return last;
    const { device } = this.shared;
    const { TEXTURE_BINDING, STORAGE_BINDING, RENDER_ATTACHMENT, COPY_SRC, COPY_DST } = GPUTextureUsage;
    const usage = TEXTURE_BINDING | STORAGE_BINDING | RENDER_ATTACHMENT | COPY_SRC | COPY_DST;
    const format = "rgba8unorm";
    return this.shared.scoped(() => {
      const texture = device.createTexture({ label: "druse canvas", size: [width, height], format, usage });
      if (last) {
        device.queue.submit([this.#recordCopy(last, texture)]);
        last.destroy();
      } else {
        this.#configure();
      }
      return (this.#texture = texture);
    }, this.#onError);
  }

  /** The commands that show the kept picture. A copy needs no view of the canvas's texture, as a pass would. */
  readonly recordPresenting = (): GPUCommandBuffer => this.#recordCopy(this.texture, this.#context.getCurrentTexture());

  /** The same for another's "rgba8unorm" texture, in place of a kept picture. */
  presenting(texture: GPUTexture): () => GPUCommandBuffer {
    this.#configure();
    return () => this.#recordCopy(texture, this.#context.getCurrentTexture());
  }

  /** `pixels` are the whole picture's. */
  showPixels(pixels: Uint8Array, width: number, { x, y, ...size }: Rect): void {
    const { queue } = this.shared.device;
    const { texture } = this;
    this.shared.scoped(() => {
      const layout = { offset: 4 * (y * width + x), bytesPerRow: 4 * width };
      queue.writeTexture({ texture, origin: [x, y] }, pixels as Uint8Array<ArrayBuffer>, layout, size);
      queue.submit([this.recordPresenting()]);
    }, this.#onError);
  }

  /** Once Chromium has shown a canvas, drawImage() and the like find it blank, until it is drawn on again. */
  showAgain(): void {
    const { width, height } = this.#context.canvas;
    if (!this.#texture || width === 0 || height === 0) return;
    this.shared.scoped(() => {
      this.shared.device.queue.submit([this.recordPresenting()]);
    }, this.#onError);
  }

  /** It leaves the canvas blank, and frees its textures too. */
  dispose(): void {
    this.#texture?.destroy();
    this.#texture = undefined;
    this.#context.unconfigure();
    this.#isConfigured = false;
  }

  #configure(): void {
    if (this.#isConfigured) return;
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_DST;
    this.#context.configure({ device: this.shared.device, format: "rgba8unorm", usage, alphaMode: "premultiplied" });
    this.#isConfigured = true;
  }

  #recordCopy(source: GPUTexture, destination: GPUTexture): GPUCommandBuffer {
    const encoder = this.shared.device.createCommandEncoder();
    const size = [Math.min(source.width, destination.width), Math.min(source.height, destination.height)];
    encoder.copyTextureToTexture({ texture: source }, { texture: destination }, size);
    return encoder.finish();
  }
}

export type Presenter = PixelPresenter | TexturePresenter;
