import { finite, knownKeys, notNegative, text } from "../checks.js";
import { Content } from "../content.js";
import type { Warning } from "../errors.js";
import { type Matrix, type Rect, toRect } from "../geometry.js";
import { type BoxOptions, boxOptions, type HitOptions, hitOptions } from "../hit_options.js";
import type { Picture } from "../picture.js";
import { PICTURE_KEYS, type PictureOptions, renderPicture } from "../render.js";
import type { DrawingElement } from "./drawing_element.js";
import { Editor } from "./editor.js";
import { ElementTable } from "./element_table.js";
import type { Links } from "./links.js";
import type { NativeDrawing } from "./native.js";
import { SIZE_KEYS, type SizeOptions, sizeOptions } from "./size_options.js";

/** About what a drawing takes, as the benchmark's scenes do. */
const BYTES_PER_SOURCE_BYTE = 32;

export interface RenderOptions extends SizeOptions, PictureOptions {}

/** An SVG document, from `parse()`. Its space is its page: CSS pixels from (0, 0) to its width and height. */
export class Drawing extends Content<NativeDrawing> {
  /** What its messages call it. */
  readonly name: string;
  readonly #editor: Editor;
  readonly #elements = new ElementTable(this);

  /** @internal */
  constructor(native: NativeDrawing, links: Links, name: string, sourceBytes: number) {
    super("Drawing", native, BYTES_PER_SOURCE_BYTE * sourceBytes);
    this.name = name;
    this.#editor = new Editor(this, links);
  }

  /** @internal */
  get editor(): Editor {
    return this.#editor;
  }

  /** @internal */
  get elements(): ElementTable {
    return this.#elements;
  }

  get width(): number {
    return this.native.page().width;
  }

  get height(): number {
    return this.native.page().height;
  }

  /** From the root's user space, which is that of its `viewBox`, to the page. */
  get userTransform(): Matrix {
    return this.native.userTransform();
  }

  /** The text of the root's `<title>`, or "". */
  get title(): string {
    return this.root.title;
  }

  /** The text of the root's `<desc>`, or "". */
  get description(): string {
    return this.root.description;
  }

  /** Those of loading, and of the edits since. Each message comes once. */
  get warnings(): Warning[] {
    return this.native.warnings();
  }

  /** @internal */
  override get pending(): Promise<void> | undefined {
    return this.#editor.ready;
  }

  get root(): DrawingElement {
    return this.#elements.get(this.native.root());
  }

  /** The first element that matches a CSS selector. */
  find(selector: string): DrawingElement | null {
    return this.#elements.orNull(this.native.find(text("selector", selector)));
  }

  /** In document order. */
  findAll(selector: string): DrawingElement[] {
    return this.#elements.all(this.native.findAll(text("selector", selector)));
  }

  /** For an id that a selector would have to escape. */
  findId(id: string): DrawingElement | null {
    return this.#elements.orNull(this.native.findId(text("id", id)));
  }

  /** The topmost element that is drawn at a point of the page. For a copy that is its `use`. */
  elementAt(x: number, y: number, options: HitOptions = {}): DrawingElement | null {
    return this.#elements.orNull(this.native.elementAt({ x: finite("x", x), y: finite("y", y) }, hitOptions(options)));
  }

  /** All of them, the topmost first. */
  elementsAt(x: number, y: number, options: HitOptions = {}): DrawingElement[] {
    return this.#elements.all(this.native.elementsAt({ x: finite("x", x), y: finite("y", y) }, hitOptions(options)));
  }

  /** Those with a shape in the box, the topmost first. */
  elementsIn(box: Rect, options: BoxOptions = {}): DrawingElement[] {
    return this.#elements.all(this.native.elementsIn(toRect("box", box), boxOptions(options)));
  }

  /** The seconds that it takes each animation to end or, if it never does, to come round once. 0 for a still. */
  get duration(): number {
    return this.#editor.run((native) => native.duration());
  }

  /** Whether some animation never ends. */
  get endless(): boolean {
    return this.#editor.run((native) => native.endless());
  }

  /** Shows the animations as they are at this time. Animated values are drawn, but never read back or saved. */
  seek(seconds: number): void {
    notNegative("seconds", seconds);
    this.#editor.edit((native) => {
      native.seek(seconds);
    });
  }

  /** The document as it is now, with comments and unknown elements and attributes intact. */
  toSvg(): string {
    return this.native.toSvg();
  }

  /** Draws it as it is now, or if an edit has asked for links or fonts, as it is once they are there. */
  async render(options: RenderOptions = {}): Promise<Picture> {
    knownKeys("options", options, [...SIZE_KEYS, ...PICTURE_KEYS]);
    const size = sizeOptions(options);
    while (this.pending && !this.disposed) await this.pending;
    return renderPicture(this, { ...options, ...this.native.framing(size) });
  }

  override dispose(): void {
    this.#editor.dispose();
    this.#elements.clear();
    super.dispose();
  }
}
