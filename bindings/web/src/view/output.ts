// A view's way to its canvas: which context and device it has, and what becomes of it when that device is lost.

import { invalid } from "../checks.js";
import { DruseError } from "../errors.js";
import type { Backend } from "../frame.js";
import { SharedDevice } from "../gpu/shared_device.js";
import { type Canvas, PixelPresenter, type Presenter, TexturePresenter } from "./presenters.js";

/** After this many losses in a row the shaders are suspect, so the CPU draws, and the device only shows that. */
const LOSSES_BEFORE_CPU = 2;
const MOST_LOSSES = 4;
/** A device that lasted this long ends the row. */
const SOUND_LIFE_MS = 60_000;

export interface OutputListener {
  /** The presenter has gone or come, or the canvas has lost its pixels. */
  reset(): void;
  failed(error: DruseError): void;
}

export class Output {
  readonly #canvas: Canvas;
  readonly #wanted: Backend | "auto";
  readonly #listener: OutputListener;
  #presenter: Presenter | undefined;
  #unsubscribe: (() => void) | undefined;
  #losses = 0;
  #lastLossMs = -Infinity;
  #failure: DruseError | undefined;
  #recovery = Promise.resolve();
  #disposed = false;

  constructor(canvas: Canvas, wanted: Backend | "auto", listener: OutputListener) {
    this.#canvas = canvas;
    this.#wanted = wanted;
    this.#listener = listener;
  }

  /** Gives the canvas its context. */
  async open(device: GPUDevice | undefined): Promise<void> {
    const canvas = this.#canvas;
    const openDevice = () => (device ? SharedDevice.of(device) : SharedDevice.own());
    const mayUseCpu = this.#wanted === "auto" || this.#wanted === "cpu";
    if (this.#wanted !== "cpu") {
      const shared = await openDevice().catch((error: unknown) => {
        if (!mayUseCpu) throw error;
      });
      const fits = Math.max(canvas.width, canvas.height) <= TexturePresenter.MAX_SIDE;
      if (shared && (!mayUseCpu || (fits && !shared.isSoftware)) && this.#presentOn(shared)) return;
    }
    if (mayUseCpu) {
      this.#presenter = PixelPresenter.on(canvas);
      if (this.#presenter) {
        canvas.addEventListener("contextrestored", this.#onRestored);
        return;
      }
      // An earlier view may have made it a WebGPU canvas.
      const shared = await openDevice().catch(() => undefined);
      if (shared && this.#presentOn(shared)) return;
    }
    throw invalid("the canvas already has another kind of context (use a new canvas)");
  }

  /** Nothing between devices. It throws once there is no hope of another. */
  get presenter(): Presenter | undefined {
    if (this.#failure) throw this.#failure;
    return this.#presenter;
  }

  get maxSide(): number {
    return this.#presenter instanceof PixelPresenter ? PixelPresenter.MAX_SIDE : TexturePresenter.MAX_SIDE;
  }

  /** What should draw, once it can. */
  get backend(): Backend {
    if (!(this.#presenter instanceof TexturePresenter) || this.#losses >= LOSSES_BEFORE_CPU) return "cpu";
    if (this.#wanted !== "auto") return this.#wanted;
    return this.#presenter.shared.isSoftware ? "cpu" : "tile";
  }

  /** Resolves once a frame that is pending can get further. */
  progress(): Promise<void> {
    return this.#presenter instanceof TexturePresenter ? this.#presenter.shared.progress() : this.#recovery;
  }

  /** Lets the running script read the canvas's pixels. */
  makeReadable(): void {
    if (this.#presenter instanceof TexturePresenter) this.#presenter.showAgain();
  }

  dispose(): void {
    this.#disposed = true;
    this.#canvas.removeEventListener("contextrestored", this.#onRestored);
    this.#dropPresenter();
  }

  #presentOn(shared: SharedDevice): boolean {
    this.#presenter = TexturePresenter.on(this.#canvas, shared, (error) => {
      this.#listener.failed(error);
    });
    if (!this.#presenter) return false;
    this.#unsubscribe = shared.subscribe(this.#onLoss);
    if (shared.lost) this.#onLoss();
    return true;
  }

  #dropPresenter(): void {
    this.#unsubscribe?.();
    if (this.#presenter instanceof TexturePresenter) this.#presenter.dispose();
    this.#presenter = undefined;
  }

  readonly #onRestored = (): void => {
    this.#listener.reset();
  };

  readonly #onLoss = (): void => {
    const now = performance.now();
    this.#losses = now - this.#lastLossMs < SOUND_LIFE_MS ? this.#losses + 1 : 1;
    this.#lastLossMs = now;
    this.#dropPresenter();
    this.#listener.reset();
    this.#recovery = this.#recover();
  };

  /** A page's device is the page's to replace, so Druse's own takes over from that too. */
  async #recover(): Promise<void> {
    try {
      if (this.#losses >= MOST_LOSSES) throw new Error(`that is ${String(this.#losses)} times in a row`);
      const shared = await SharedDevice.own();
      if (this.#disposed) return;
      this.#presentOn(shared);
      this.#listener.reset();
    } catch (cause) {
      const advice = `make a view with backend "cpu" on a new canvas`;
      const reason = `the GPU device was lost, and ${(cause as Error).message} (${advice})`;
      this.#failure = new DruseError("device_lost", reason, {}, { cause });
      this.#listener.failed(this.#failure);
    }
  }
}
