import type { Content, NativeContent } from "../content.js";
import { core } from "../core.js";
import type { Backend, NativeFrame } from "../frame.js";
import type { Matrix } from "../geometry.js";
import type { NativeDevice, SharedDevice } from "../gpu/shared_device.js";
import type { RenderLimits } from "../limits.js";
import { type Native, Resource } from "../resource.js";
import { PixelPresenter, type Presenter, type TexturePresenter } from "./presenters.js";

/** All that a picture depends on, besides its content and its size. */
export interface ViewSettings {
  transform: Matrix;
  /** The background's red, green, blue and alpha. */
  color: readonly number[];
  pixelRatio: number;
}

export interface PainterOptions {
  profiling: boolean;
  readonly limits: RenderLimits;
  readonly hasOwnLimits: boolean;
}

interface NativePainter extends Native {
  show(content: NativeContent | null): void;
  adapterName(): string;
  usePixels(width: number, height: number): void;
  useTexture(texture: GPUTexture): void;
  invalidate(): void;
  /** A view of the module's memory, which is void after the next call. */
  pixels(): Uint8Array;
  drawPixels(settings: ViewSettings, straightAlpha: boolean): NativeFrame;
  drawTexture(settings: ViewSettings, recordPresenting: () => GPUCommandBuffer): NativeFrame | null;
}

export interface PainterCore {
  createCpuPainter(options: PainterOptions): NativePainter;
  createDevicePainter(device: NativeDevice, isSlug: boolean, options: PainterOptions): NativePainter;
  colorChannels(css: string): number[];
}

/** One back end's share of a view: its renderer and its target. */
abstract class Painter extends Resource<NativePainter> {
  show(content: Content | null): void {
    this.native.show(content?.native ?? null);
  }

  /** The next frame draws every pixel. */
  invalidate(): void {
    this.native.invalidate();
  }
}

export class CpuPainter extends Painter {
  #width = 0;
  #height = 0;

  constructor(content: Content | null, options: PainterOptions) {
    super("CanvasView", core().createCpuPainter(options));
    this.show(content);
  }

  get adapterName(): string {
    return this.native.adapterName();
  }

  draw(settings: ViewSettings, width: number, height: number, presenter: Presenter): NativeFrame {
    if (width !== this.#width || height !== this.#height) {
      this.#width = 0; // If there is no room for the new pixels, the old ones are gone too.
      this.native.usePixels(width, height);
      this.#width = width;
      this.#height = height;
    }
    const frame = this.native.drawPixels(settings, presenter instanceof PixelPresenter);
    if (frame.damage.width > 0 && frame.damage.height > 0) {
      presenter.showPixels(this.native.pixels(), width, frame.damage);
    }
    return frame;
  }
}

export class DevicePainter extends Painter {
  #texture: GPUTexture | undefined;

  constructor(shared: SharedDevice, backend: Backend, content: Content | null, options: PainterOptions) {
    super("CanvasView", core().createDevicePainter(shared.native, backend === "slug", options));
    this.show(content);
  }

  /** Null while a pipeline that the frame needs is compiling. */
  draw(settings: ViewSettings, presenter: TexturePresenter): NativeFrame | null {
    const { texture } = presenter;
    if (texture !== this.#texture) {
      this.#texture = undefined;
      this.native.useTexture(texture);
      this.#texture = texture;
    }
    return this.native.drawTexture(settings, presenter.recordPresenting);
  }
}
