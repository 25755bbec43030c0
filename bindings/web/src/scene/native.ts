// What `native/scene.cc` binds. Nodes and geometries cross as their handles.

import type { NativeContent } from "../content.js";
import type { Matrix, Rect } from "../geometry.js";
import type { Pixels } from "../pixels.js";
import type { Native } from "../resource.js";
import type { NativePaths } from "./path.js";

export const Query = {
  parent: 0,
  children: 1,
  transform: 2,
  worldTransform: 3,
  opacity: 4,
  visible: 5,
  bounds: 6,
  localBounds: 7,
} as const;

/** By `Query`. */
type Answers = [BigUint64Array, BigUint64Array, Matrix, Matrix, number, boolean, Rect | null, Rect | null];

/** Shapes with paths of their own, or else instances, or else a group. */
export interface Addition {
  count: number;
  paths?: NativePaths;
  geometry?: bigint;
  before?: bigint;
}

export interface NativeScene extends NativeContent {
  root(): bigint;
  add(parent: bigint, what: Addition, properties: object): BigUint64Array;
  addPattern(): bigint;
  addClip(node: bigint): bigint;
  addMask(node: bigint, mode: number): bigint;
  addGeometry(path: NativePaths): bigint;
  releaseGeometry(geometry: bigint): void;
  setGeometryPath(geometry: bigint, path: NativePaths): void;
  setPath(shape: bigint, path: NativePaths): void;
  set(nodes: ArrayLike<bigint>, properties: object): void;
  setTransform(node: bigint, transform: Matrix): void;
  remove(nodes: ArrayLike<bigint>): void;
  contains(node: bigint): boolean;
  isShape(node: bigint): boolean;
  query<What extends (typeof Query)[keyof typeof Query]>(node: bigint, what: What): Answers[What];
  hitTest(question: object): BigUint64Array;
}

export interface SceneCore {
  createScene(): NativeScene;
  createSharedImage(image: Pixels): Native;
}
