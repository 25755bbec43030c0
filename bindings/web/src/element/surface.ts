import type { Matrix } from "../geometry.js";
import { CanvasView, type CanvasViewOptions, type Drawing } from "../index.js";
import type { Box } from "./box_observer.js";

export type BackendChoice = NonNullable<CanvasViewOptions["backend"]>;

export interface SurfaceOwner {
  /** Gives a new view its state, and its listeners. */
  opened(view: CanvasView): void;
  failed(error: unknown): void;
}

/** The element's canvas and its view. They are replaced together, since a canvas keeps its kind of context. */
export class Surface {
  readonly #viewport: HTMLElement;
  readonly #owner: SurfaceOwner;
  #current: { canvas: HTMLCanvasElement; view: CanvasView } | null = null;
  #wanted: { backend: BackendChoice } | null = null;
  /** Settles when the last back end asked for has opened, or has failed to. */
  opening = Promise.resolve();

  constructor(viewport: HTMLElement, owner: SurfaceOwner) {
    this.#viewport = viewport;
    this.#owner = owner;
  }

  get view(): CanvasView | null {
    return this.#current?.view ?? null;
  }

  /** The old picture stays until the new view has drawn, and for good if the back end cannot be had. */
  open(backend: BackendChoice): void {
    if (this.#wanted?.backend === backend) return;
    const wanted = (this.#wanted = { backend });
    const canvas = this.#viewport.ownerDocument.createElement("canvas");
    canvas.ariaHidden = "true";
    this.opening = CanvasView.create(canvas, { backend }).then(
      (view) => {
        if (this.#wanted !== wanted) {
          view.dispose();
          return;
        }
        this.#release();
        this.#current = { canvas, view };
        this.#viewport.append(canvas);
        this.#owner.opened(view);
      },
      (error: unknown) => {
        if (this.#wanted === wanted) this.#owner.failed(error);
      },
    );
  }

  /** `transform` leads to the box's CSS pixels. */
  show(drawing: Drawing | null, box: Box, transform: Matrix): void {
    if (!this.#current) return;
    const { canvas, view } = this.#current;
    const { width, height } = box.pixels;
    const x = width / box.css.width;
    const y = height / box.css.height;
    view.resize(width, height);
    view.content = drawing;
    view.pixelRatio = x;
    const { a, b, c, d, e, f } = transform;
    view.transform = { a: a * x, b: b * y, c: c * x, d: d * y, e: e * x, f: f * y };
    // A scene holds what lies outside its document too, which an image would not show.
    const [right, bottom] = [e + a * (drawing?.width ?? 0), f + d * (drawing?.height ?? 0)];
    const margins = [margin(f, y), margin(box.css.width - right, x), margin(box.css.height - bottom, y), margin(e, x)];
    canvas.style.clipPath = `inset(${margins.join(" ")})`;
  }

  close(): void {
    this.#wanted = null;
    this.#release();
  }

  #release(): void {
    if (!this.#current) return;
    const { canvas, view } = this.#current;
    this.#current = null;
    view.dispose();
    canvas.remove();
    // Its pixels would otherwise wait for the garbage collector.
    canvas.width = canvas.height = 0;
  }
}

/** In whole pixels of the canvas, so that the document's edge is not smoothed twice. */
function margin(cssPx: number, pixelRatio: number): string {
  return `${String(Math.max(0, Math.floor(cssPx * pixelRatio)) / pixelRatio)}px`;
}
