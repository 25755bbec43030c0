import { itemName } from "../arrays.js";
import { pauseForCollector } from "../ballast.js";
import { finite, integer, invalid, knownKeys, mismatch } from "../checks.js";
import { Content } from "../content.js";
import { loadCore } from "../core.js";
import { IDENTITY, type Matrix, type Rect, toMatrix, toRect } from "../geometry.js";
import { type BoxOptions, boxOptions, type HitOptions, hitOptions } from "../hit_options.js";
import type { Picture } from "../picture.js";
import { type ImageSource, pixelsOf } from "../pixels.js";
import { PICTURE_KEYS, type PictureOptions, renderPicture } from "../render.js";
import { Geometry } from "./geometry.js";
import { SceneImage } from "./image.js";
import type { NativeScene } from "./native.js";
import { NodeArray } from "./node_array.js";
import { Group, SceneNode, Shape } from "./nodes.js";
import type { PathSource } from "./path.js";
import { type ArrayProperties, nativeProperties } from "./properties.js";

export interface SceneRenderOptions extends PictureOptions {
  width: number;
  height: number;
  /** From the scene's space to the picture's pixels. */
  transform?: Matrix;
}

/** A handle is a slot in its low half, and that slot's generation in its high half. */
function slotOf(handle: bigint): number {
  return Number(BigInt.asUintN(32, handle));
}

/** A retained tree of groups and shapes. Views that show it follow its edits, and draw only what those change. */
export class Scene extends Content<NativeScene> {
  readonly root: Group;
  /** The nodes that have objects. Slots are used again, so this never outgrows the scene. */
  readonly #nodesBySlot = new Map<number, SceneNode>();
  readonly #patterns = new WeakSet<SceneNode>();

  private constructor(native: NativeScene) {
    super("scene", native);
    this.root = this.newGroup(native.root());
  }

  static async create(): Promise<Scene> {
    await pauseForCollector();
    return new Scene((await loadCore()).createScene());
  }

  addGeometry(path: PathSource): Geometry {
    return new Geometry(this, path);
  }

  /** A group outside the tree, which is drawn only as the `content` of a paint. */
  addPattern(): Group {
    const pattern = this.newGroup(this.native.addPattern());
    this.#patterns.add(pattern);
    return pattern;
  }

  /** Copies the pixels that `source` has now, for paints. */
  createImage(source: ImageSource): SceneImage {
    return new SceneImage(pixelsOf(source));
  }

  /** Any nodes, such as a selection, to be changed with one call. */
  arrayOf<Item extends SceneNode>(nodes: Iterable<Item>): NodeArray<Item> {
    const handles = Array.from(nodes, (node, index) => this.handleOf(itemName("nodes", index), node));
    return new NodeArray(this, BigUint64Array.from(handles));
  }

  /** The topmost shape there. Clips and visibility count; opacity and masks do not. */
  shapeAt(x: number, y: number, options: HitOptions = {}): Shape | null {
    const [topmost] = this.#hitTest({ point: { x: finite("x", x), y: finite("y", y) }, ...hitOptions(options) });
    return topmost ?? null;
  }

  /** All the shapes there, the topmost first. */
  shapesAt(x: number, y: number, options: HitOptions = {}): NodeArray<Shape> {
    return this.#hitTest({ point: { x: finite("x", x), y: finite("y", y) }, all: true, ...hitOptions(options) });
  }

  /** The shapes in a box, the topmost first. */
  shapesIn(box: Rect, options: BoxOptions = {}): NodeArray<Shape> {
    const { x, y, width, height } = toRect("box", box);
    // A drag can go in any direction.
    const corner = { x: Math.min(x, x + width), y: Math.min(y, y + height) };
    const upright = { ...corner, width: Math.abs(width), height: Math.abs(height) };
    return this.#hitTest({ box: upright, ...boxOptions(options) });
  }

  /** Draws it on the CPU. */
  async render(options: SceneRenderOptions): Promise<Picture> {
    knownKeys("options", options, ["width", "height", "transform", ...PICTURE_KEYS]);
    const size = { width: integer("width", options.width), height: integer("height", options.height) };
    const transform = toMatrix("transform", options.transform ?? IDENTITY);
    return Promise.resolve(renderPicture(this, { ...options, ...size, transform }));
  }

  override dispose(): void {
    super.dispose();
    this.#nodesBySlot.clear();
  }

  /** @internal */
  newGroup(handle: bigint): Group {
    const group = new Group(this, handle);
    this.#nodesBySlot.set(slotOf(handle), group);
    return group;
  }

  /** @internal */
  nodeFor(handle: bigint, isShape?: boolean): SceneNode {
    const slot = slotOf(handle);
    const known = this.#nodesBySlot.get(slot);
    if (known?.handle === handle) return known;
    const node = (isShape ?? this.native.isShape(handle)) ? new Shape(this, handle) : new Group(this, handle);
    if (!known || known.handle < handle) this.#nodesBySlot.set(slot, node);
    return node;
  }

  /** @internal */
  handleOf(name: string, node: unknown): bigint {
    if (!(node instanceof SceneNode)) throw mismatch(name, "a node", node);
    if (node.scene !== this) throw invalid(`${name} belongs to another scene`);
    return node.handle;
  }

  /** @internal */
  checkProperties(properties: ArrayProperties, keys: readonly string[], count: number): object {
    return nativeProperties(properties, keys, count, (name, content) => {
      const handle = this.handleOf(name, content);
      if (!this.#patterns.has(content as SceneNode)) throw invalid(`${name} must be a group from addPattern()`);
      return handle;
    });
  }

  /** @internal */
  setProperties(handles: ArrayLike<bigint>, properties: ArrayProperties, keys: readonly string[]): void {
    this.native.set(handles, this.checkProperties(properties, keys, handles.length));
    this.changed();
  }

  #hitTest(question: object): NodeArray<Shape> {
    return new NodeArray(this, this.native.hitTest(question), true);
  }
}
