import type { Drawing } from "./drawing.js";
import { DrawingElement } from "./drawing_element.js";
import type { Key } from "./native.js";

const SPARE_ELEMENTS = 64;

/** Gives each element of a drawing one object, from when it is first asked for. */
export class ElementTable {
  readonly #drawing: Drawing;
  readonly #byKey = new Map<Key, DrawingElement>();
  #keptCount = 0;

  constructor(drawing: Drawing) {
    this.#drawing = drawing;
  }

  get(key: Key): DrawingElement {
    let element = this.#byKey.get(key);
    if (!element) {
      if (this.#byKey.size >= 2 * this.#keptCount + SPARE_ELEMENTS) this.#dropRemoved();
      element = new DrawingElement(this.#drawing, key);
      this.#byKey.set(key, element);
    }
    return element;
  }

  orNull(key: Key): DrawingElement | null {
    return key === 0 ? null : this.get(key);
  }

  /** Without repeats. */
  all(keys: readonly Key[]): DrawingElement[] {
    return Array.from(new Set(keys), (key) => this.get(key));
  }

  clear(): void {
    this.#byKey.clear();
  }

  #dropRemoved(): void {
    const { native } = this.#drawing;
    for (const key of this.#byKey.keys()) if (!native.contains(key)) this.#byKey.delete(key);
    this.#keptCount = this.#byKey.size;
  }
}
