import { groupsOf, itemName } from "../arrays.js";
import { choice, invalid, knownKeys, mismatch } from "../checks.js";
import { type Matrix, type Rect, toMatrix } from "../geometry.js";
import { Geometry } from "./geometry.js";
import { type Addition, Query } from "./native.js";
import { NodeArray } from "./node_array.js";
import { packPath, Paths, type PathSource } from "./path.js";
import {
  ARRAY_KEYS,
  type ArrayProperties,
  GROUP_KEYS,
  type GroupProperties,
  type NodeProperties,
  SHAPE_KEYS,
  type ShapeProperties,
} from "./properties.js";
import type { Scene } from "./scene.js";

/** In the order of the enumeration in C++. */
const MASK_MODES = ["luminance", "linear-luminance", "alpha"] as const;

/**
 * A group or a shape. It is a handle that holds no memory of the module's, and the same node is always the same
 * object. Once it is removed, any use throws.
 */
export abstract class SceneNode {
  readonly scene: Scene;
  /** @internal */
  readonly handle: bigint;

  /** @internal */
  constructor(scene: Scene, handle: bigint) {
    this.scene = scene;
    this.handle = handle;
  }

  /** Whether it is gone, by itself, with a group or with its scene. */
  get removed(): boolean {
    return this.scene.disposed || !this.scene.native.contains(this.handle);
  }

  /** For a clip or a mask, its owner. Null for the root and for a pattern. */
  get parent(): SceneNode | null {
    const [handle] = this.scene.native.query(this.handle, Query.parent);
    return handle === undefined ? null : this.scene.nodeFor(handle);
  }

  /** From its own space to its parent's. It is a copy: assign to change it. */
  get transform(): Matrix {
    return this.scene.native.query(this.handle, Query.transform);
  }

  set transform(transform: Matrix) {
    this.scene.native.setTransform(this.handle, toMatrix("transform", transform));
    this.scene.changed();
  }

  /** From its own space to the scene's. */
  get worldTransform(): Matrix {
    return this.scene.native.query(this.handle, Query.worldTransform);
  }

  get opacity(): number {
    return this.scene.native.query(this.handle, Query.opacity);
  }

  set opacity(opacity: number) {
    this.set({ opacity });
  }

  get visible(): boolean {
    return this.scene.native.query(this.handle, Query.visible);
  }

  set visible(visible: boolean) {
    this.set({ visible });
  }

  /** Of its visible shapes with their strokes, in the scene's space. Null if there are none. */
  get bounds(): Rect | null {
    return this.scene.native.query(this.handle, Query.bounds);
  }

  /** The same without strokes and in its own space, as SVG's `getBBox()`. */
  get localBounds(): Rect | null {
    return this.scene.native.query(this.handle, Query.localBounds);
  }

  abstract set(properties: NodeProperties): void;

  /** Replaces its clip with an empty one: a group in its own space, whose shapes' fills are what stays visible. */
  addClip(): Group {
    return this.#attached(this.scene.native.addClip(this.handle));
  }

  /** Replaces its mask with an empty one: a group in its own space. */
  addMask(mode: (typeof MASK_MODES)[number] = "luminance"): Group {
    return this.#attached(this.scene.native.addMask(this.handle, choice("mode", mode, MASK_MODES)));
  }

  /** Removes it with all that is in it. That is also how a clip, a mask or a pattern is taken away. */
  remove(): void {
    this.scene.native.remove([this.handle]);
    this.scene.changed();
  }

  #attached(handle: bigint): Group {
    this.scene.changed();
    return this.scene.newGroup(handle);
  }
}

export class Shape extends SceneNode {
  /** If any of them is wrong, nothing changes. */
  set(properties: ShapeProperties): void {
    this.scene.setProperties([this.handle], properties, SHAPE_KEYS);
  }

  /** Changes this shape alone, even if its geometry was shared. */
  setPath(path: PathSource): void {
    this.scene.native.setPath(this.handle, [packPath("path", path)]);
    this.scene.changed();
  }
}

export interface Placement {
  /** The child that new nodes go just under. By default they go on top. */
  before?: SceneNode;
}

const PLACED_GROUP_KEYS = [...GROUP_KEYS, "before"];
const PLACED_SHAPE_KEYS = [...SHAPE_KEYS, "before"];
const PLACED_ARRAY_KEYS = [...ARRAY_KEYS, "before"];

export class Group extends SceneNode {
  /** From back to front, as they are now. */
  get children(): NodeArray {
    return new NodeArray(this.scene, this.scene.native.query(this.handle, Query.children));
  }

  /** If any of them is wrong, nothing changes. */
  set(properties: GroupProperties): void {
    this.scene.setProperties([this.handle], properties, GROUP_KEYS);
  }

  addGroup(properties: GroupProperties & Placement = {}): Group {
    return this.#add<Group>({ count: 1 }, properties, PLACED_GROUP_KEYS).get(0);
  }

  addShape(path: PathSource | Geometry, properties: ShapeProperties & Placement = {}): Shape {
    const outline = path instanceof Geometry ? this.#sharing(path) : { paths: [packPath("path", path)] };
    return this.#add<Shape>({ count: 1, ...outline }, properties, PLACED_SHAPE_KEYS).get(0);
  }

  /** A shape for each path, the last on top. */
  addShapes(paths: Paths | readonly PathSource[], properties: ArrayProperties & Placement = {}): NodeArray<Shape> {
    if (!(paths instanceof Paths) && !Array.isArray(paths)) throw mismatch("paths", "a Paths or an array", paths);
    const packed =
      paths instanceof Paths ? [paths.packed] : Array.from(paths, (path, at) => packPath(itemName("paths", at), path));
    return this.#add({ count: paths.length, paths: packed }, properties, PLACED_ARRAY_KEYS);
  }

  /** A shape for each of `positions` or `transforms`. They all share one path. */
  addInstances(path: PathSource | Geometry, properties: ArrayProperties & Placement): NodeArray<Shape> {
    knownKeys("properties", properties, PLACED_ARRAY_KEYS);
    const { positions, transforms } = properties;
    if (!positions && !transforms) throw invalid("instances need positions or transforms");
    const count = positions
      ? groupsOf("positions", positions, ["x", "y"]).length / 2
      : groupsOf("transforms", transforms, ["a", "b", "c", "d", "e", "f"]).length / 6;
    const geometry = path instanceof Geometry ? path : new Geometry(this.scene, path);
    try {
      return this.#add({ count, ...this.#sharing(geometry) }, properties, PLACED_ARRAY_KEYS);
    } finally {
      if (geometry !== path) geometry.release();
    }
  }

  /** Removes all its children. */
  clear(): void {
    this.children.remove();
  }

  #sharing(geometry: Geometry): { geometry: bigint } {
    if (geometry.scene !== this.scene) throw invalid("the geometry belongs to another scene");
    return { geometry: geometry.handle };
  }

  #add<Added extends SceneNode>(what: Addition, properties: ArrayProperties & Placement, keys: string[]) {
    const { scene } = this;
    const checked = scene.checkProperties(properties, keys, what.count);
    if (properties.before !== undefined) what.before = scene.handleOf("before", properties.before);
    const handles = scene.native.add(this.handle, what, checked);
    scene.changed();
    return new NodeArray<Added>(scene, handles, "paths" in what || "geometry" in what);
  }
}
