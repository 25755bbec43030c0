import type { Matrix, Point } from "../geometry.js";

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** What part of a document is seen. */
export interface View {
  /** The point of the document that lies in the middle, in its pixels. */
  readonly x: number;
  readonly y: number;
  /** The page's CSS pixels for each pixel of the document. */
  readonly zoom: number;
}

/** Relative to the fitted picture, as in the native viewer. */
const LEAST_ZOOM = 1 / 64;
const MOST_ZOOM = 1e6;

/** Pans and zooms a document in a viewport, and keeps it fitted until it is first moved. */
export class Navigator {
  document: Size = { width: 1, height: 1 };
  viewport: Size = { width: 1, height: 1 };
  #moved: View | null = null;

  get fitted(): boolean {
    return this.#moved === null;
  }

  get view(): View {
    return this.#moved ?? { x: this.document.width / 2, y: this.document.height / 2, zoom: this.#fittingZoom };
  }

  set view({ x, y, zoom }: View) {
    this.#moved = { x, y, zoom };
  }

  /** From the document's pixels to the viewport's. */
  get transform(): Matrix {
    const { x, y, zoom } = this.view;
    const { width, height } = this.viewport;
    return { a: zoom, b: 0, c: 0, d: zoom, e: width / 2 - x * zoom, f: height / 2 - y * zoom };
  }

  toDocument(point: Point): Point {
    const { a, d, e, f } = this.transform;
    return { x: (point.x - e) / a, y: (point.y - f) / d };
  }

  fit(): void {
    this.#moved = null;
  }

  panBy(dx: number, dy: number): void {
    const { x, y, zoom } = this.view;
    this.view = { x: x - dx / zoom, y: y - dy / zoom, zoom };
  }

  /** What lies at `about`, in the viewport, stays there. */
  zoomBy(factor: number, about?: Point): void {
    const before = this.view;
    // A view that was set beyond the limits does not jump back within them.
    const least = Math.min(before.zoom, LEAST_ZOOM * this.#fittingZoom);
    const most = Math.max(before.zoom, MOST_ZOOM * this.#fittingZoom);
    const zoom = Math.min(Math.max(before.zoom * factor, least), most);
    const fixed = about ? this.toDocument(about) : before;
    const share = before.zoom / zoom;
    this.view = { x: fixed.x + (before.x - fixed.x) * share, y: fixed.y + (before.y - fixed.y) * share, zoom };
  }

  get #fittingZoom(): number {
    const zoom = Math.min(this.viewport.width / this.document.width, this.viewport.height / this.document.height);
    // A document may have no area.
    return Number.isFinite(zoom) ? zoom : 1;
  }
}
