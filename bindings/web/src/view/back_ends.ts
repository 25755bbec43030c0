// Chooses the back end for each frame of a view. The CPU stands in whenever the GPU cannot draw.

import type { Content } from "../content.js";
import { DruseError } from "../errors.js";
import { type Backend, type NativeFrame, NOTHING_DRAWN } from "../frame.js";
import type { Output } from "./output.js";
import { CpuPainter, DevicePainter, type PainterOptions, type ViewSettings } from "./painter.js";
import { TexturePresenter } from "./presenters.js";

export interface BackEndsListener {
  /** The GPU's pipelines are ready, so it is time for another frame. */
  compiled(): void;
  /** The GPU failed at a frame that the CPU could draw. */
  failed(error: DruseError): void;
}

export class BackEnds {
  /** The one whose picture the canvas shows. */
  current: Backend = "cpu";
  /** A change takes effect after reset(). */
  readonly options: PainterOptions;
  readonly #output: Output;
  readonly #listener: BackEndsListener;
  #content: Content | null = null;
  #cpu: CpuPainter | undefined;
  #device: DevicePainter | undefined;
  #deviceName = "";
  /** The GPU is not tried until its pipelines are there, or after a failure until there is other content. */
  #obstacle: "compiling" | "failure" | undefined;

  constructor(output: Output, options: PainterOptions, listener: BackEndsListener) {
    this.options = options;
    this.#output = output;
    this.#listener = listener;
  }

  get adapterName(): string {
    return this.current === "cpu" ? this.#cpuPainter.adapterName : this.#deviceName;
  }

  get content(): Content | null {
    return this.#content;
  }

  set content(content: Content | null) {
    this.#content = content;
    this.#cpu?.show(content);
    this.#device?.show(content);
    if (this.#obstacle === "failure") this.#obstacle = undefined;
  }

  /** Frees all that the back ends hold. The next frame starts afresh. */
  reset(): void {
    this.#cpu?.dispose();
    this.#device?.dispose();
    this.#cpu = this.#device = this.#obstacle = undefined;
  }

  /** The canvas has been cleared. */
  invalidate(): void {
    this.#cpu?.invalidate();
    this.#device?.invalidate();
  }

  draw(settings: ViewSettings, width: number, height: number): NativeFrame {
    const { presenter, backend } = this.#output;
    if (!presenter) return { ...NOTHING_DRAWN, pending: true };
    if (width === 0 || height === 0) return NOTHING_DRAWN;

    let failure: DruseError | undefined;
    if (presenter instanceof TexturePresenter && backend !== "cpu" && !this.#obstacle) {
      try {
        const frame = this.#drawOnDevice(settings, presenter, backend);
        if (frame) return frame;
      } catch (error) {
        if (!(error instanceof DruseError)) throw error;
        failure = error;
      }
    }
    // If this fails too, the fault is the picture's, and the GPU keeps its turn.
    const frame = this.#cpuPainter.draw(settings, width, height, presenter);
    this.current = "cpu";
    if (failure) this.#giveUpOnDevice(failure, presenter as TexturePresenter);
    return frame;
  }

  get #cpuPainter(): CpuPainter {
    return (this.#cpu ??= new CpuPainter(this.#content, this.options));
  }

  #drawOnDevice(settings: ViewSettings, presenter: TexturePresenter, backend: Backend): NativeFrame | null {
    const painter = (this.#device ??= new DevicePainter(presenter.shared, backend, this.#content, this.options));
    if (this.current === "cpu") painter.invalidate();
    const frame = painter.draw(settings, presenter);
    if (!frame) {
      this.#obstacle = "compiling";
      void presenter.shared.compiled().then(() => {
        if (painter.disposed) return;
        this.#obstacle = undefined;
        this.#listener.compiled();
      });
    } else if (frame.drawn) {
      this.current = backend;
      this.#deviceName = presenter.shared.adapterName;
      this.#cpu?.dispose();
      this.#cpu = undefined;
    }
    return frame;
  }

  #giveUpOnDevice(failure: DruseError, { shared }: TexturePresenter): void {
    this.#obstacle = "failure";
    this.#device?.dispose();
    this.#device = undefined;
    // Calls fail a moment before the browser says that their device is lost.
    void shared.progress().then(() => {
      if (!shared.lost) this.#listener.failed(failure);
    });
  }
}
