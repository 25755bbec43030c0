import type { Drawing } from "druse";
import type { DruseView } from "druse/element";
import { byId, onClick } from "../dom.js";
import { MOST_UNASKED_LENGTH } from "../files/svg_text.js";
import { bytes, px } from "../format.js";
import { Rest } from "./rest.js";

/** Layout has 26 bits for whole pixels. A transform does the rest of a deeper zoom. */
const MOST_LAYOUT_PX = 4e6;
/** How far the old pixels may be stretched in mid-gesture. */
const MOST_STRETCH = 3;

/**
 * The browser's own rendering. It is an `<img>`, in which SVG runs no script and fetches nothing.
 * While the view moves, the browser only moves the pixels that it has, or its drawing would hold up Druse's frames.
 * It draws them afresh when the view rests.
 */
export class BrowserPane {
  readonly #view: DruseView;
  readonly #layer = byId("browser-layer");
  #image: HTMLImageElement | null = null;
  /** The source that waits until the pane can be seen, or until the user asks. */
  #waiting: string | null = null;
  #allowsLarge = false;
  #loads = 0;
  #drawnAt = new DOMMatrix();
  readonly #rest = new Rest(this.#redraw.bind(this));

  constructor(view: DruseView) {
    this.#view = view;
    view.listenTo(byId("browser"));
    view.addEventListener("viewchange", this.#follow.bind(this));
    new ResizeObserver(() => void this.#load()).observe(byId("browser"));
    onClick("browser-anyway", () => {
      this.#allowsLarge = true;
      return this.#load();
    });
  }

  /** For another document. */
  clear(): void {
    this.#loads++;
    this.#waiting = this.#image = null;
    this.#allowsLarge = false;
    this.#layer.replaceChildren();
    this.#explain("");
  }

  show(text: string): Promise<void> {
    this.#waiting = text;
    return this.#load();
  }

  async #load(): Promise<void> {
    const text = this.#waiting;
    if (text === null || byId("browser").clientWidth === 0) return;
    const load = ++this.#loads;
    if (text.length > MOST_UNASKED_LENGTH && !this.#allowsLarge) {
      this.#explain(`The page may stand still for a while as your browser reads ${bytes(text.length)} of SVG.`, true);
      return;
    }
    this.#waiting = null;
    const image = new Image();
    image.alt = "";
    image.src = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
    const loaded = await new Promise<Event | string>((resolve) => (image.onload = image.onerror = resolve));
    // As a page, that URL would have this origin.
    URL.revokeObjectURL(image.src);
    if (load !== this.#loads) return;
    const failed = typeof loaded === "string" || loaded.type === "error";
    this.#explain(failed ? "Your browser cannot read this file. It needs well-formed XML, in SVG's namespace." : "");
    this.#image = image;
    this.#layer.replaceChildren(image);
    this.#redraw();
    // An image's animations start now, and cannot be moved to Druse's time.
    if (!this.#view.paused) this.#view.currentTime = 0;
  }

  #explain(reason: string, canDraw = false): void {
    byId("browser-notice").hidden = !reason;
    byId("browser-reason").textContent = reason;
    byId("browser-anyway").hidden = !canDraw;
  }

  #follow(): void {
    const moved = DOMMatrix.fromMatrix(this.#view.transform).multiply(this.#drawnAt.inverse());
    if (this.#view.fitted || moved.a > MOST_STRETCH || moved.a < 1 / MOST_STRETCH) {
      this.#redraw();
      return;
    }
    this.#layer.style.transform = moved.toString();
    this.#rest.moved();
  }

  #redraw(): void {
    this.#rest.cancel();
    const { drawing, transform } = this.#view;
    this.#drawnAt = DOMMatrix.fromMatrix(transform);
    this.#layer.style.transform = "";
    if (!this.#image || !drawing) return;
    // A box is snapped to whole pixels, and a transform would magnify that error. So the box takes the zoom.
    const most = MOST_LAYOUT_PX / Math.max(drawing.width, drawing.height);
    const scale = scalesWithItsBox(drawing) ? Math.min(transform.a, most) : 1;
    const { style } = this.#image;
    style.width = px(drawing.width * scale);
    style.height = px(drawing.height * scale);
    // At a fraction of a pixel, the browser would resample its picture.
    const [e, f] = [transform.e, transform.f].map((offset) => Math.round(offset * devicePixelRatio) / devicePixelRatio);
    style.transform = DOMMatrix.fromMatrix({ a: transform.a / scale, d: transform.d / scale, e, f }).toString();
  }
}

/** Without a `viewBox`, a larger box may only show more of the plane. */
function scalesWithItsBox(drawing: Drawing): boolean {
  return drawing.root.getAttribute("viewBox") !== null;
}
