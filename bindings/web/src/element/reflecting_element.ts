import { choice } from "../checks.js";
import { TypedElement } from "./events.js";
import type { BackendChoice } from "./surface.js";

const BACKENDS: readonly BackendChoice[] = ["auto", "cpu", "tile", "slug"];

/** The properties of `<druse-view>` that stand for its attributes. Null or undefined removes one. */
export class ReflectingElement extends TypedElement {
  static readonly observedAttributes = ["src", "backend", "background", "autoplay", "width", "height"];

  /** The URL of an SVG or SVGZ file. */
  get src(): string {
    return this.getAttribute("src") ?? "";
  }

  set src(url: string | null | undefined) {
    this.#reflect("src", url);
  }

  /** The back end asked for. `canvasView.backend` is the one that draws. */
  get backend(): BackendChoice {
    return BACKENDS.find((name) => name === this.getAttribute("backend")) ?? "auto";
  }

  set backend(name: BackendChoice | null | undefined) {
    choice("backend", name ?? "auto", BACKENDS);
    this.#reflect("backend", name);
  }

  /** The CSS colour behind the drawing. */
  get background(): string {
    return this.getAttribute("background") ?? "transparent";
  }

  set background(color: string | null | undefined) {
    this.#reflect("background", color);
  }

  /** Plays each drawing's animations, unless the user prefers reduced motion. */
  get autoplay(): boolean {
    return this.hasAttribute("autoplay");
  }

  set autoplay(on: boolean | null | undefined) {
    this.#reflect("autoplay", on ? "" : null);
  }

  /** Frameworks may set a property before the element is defined, and it then hides the class's setter. */
  protected upgradeProperties(): void {
    const prototype = Object.getPrototypeOf(this) as object;
    for (const [name, value] of Object.entries(this) as [string, unknown][]) {
      if (!(name in prototype)) continue;
      Reflect.deleteProperty(this, name);
      try {
        Reflect.set(this, name, value);
      } catch (error) {
        reportError(error);
      }
    }
  }

  #reflect(name: string, value: string | null | undefined): void {
    if (value === null || value === undefined) this.removeAttribute(name);
    else this.setAttribute(name, value);
  }
}
