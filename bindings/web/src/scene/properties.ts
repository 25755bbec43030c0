import { checkLength, finiteNumbers, itemName, type Numbers } from "../arrays.js";
import { choice, finite, flag, invalid, knownKeys, mismatch, text } from "../checks.js";
import { type Matrix, type Point, toMatrix, toPoint } from "../geometry.js";
import { type Fill, nativeFill, nativeStroke, type Paint, type PatternHandle, type Stroke } from "./paint.js";

// Each is in the order of its enumeration in C++.
export const BLEND_MODES = [
  "normal", "multiply", "screen", "overlay", "darken", "lighten", "color-dodge", "color-burn", "hard-light",
  "soft-light", "difference", "exclusion", "hue", "saturation", "color", "luminosity", "plus-lighter",
] as const;
const PAINT_ORDERS = ["fill", "stroke"] as const;
const HIT_AREAS = ["painted", "none", "fill", "bounds"] as const;

export type BlendMode = (typeof BLEND_MODES)[number];

/** What is left out stays as it is. */
export interface NodeProperties {
  /** From the node's own space to its parent's. */
  transform?: Matrix;
  /** Replaces just `e` and `f` of the transform. */
  position?: Point;
  opacity?: number;
  visible?: boolean;
  blendMode?: BlendMode;
}

export interface GroupProperties extends NodeProperties {
  /** Keeps the blend modes inside it from reaching what is behind it. */
  isolated?: boolean;
  /** Shapes in it, at any depth, let nothing behind them show along the edges where they abut. */
  seamless?: boolean;
}

/** A new shape is filled black and not stroked. */
export interface ShapeProperties extends NodeProperties {
  /** Replaces the whole fill. Null is none. */
  fill?: Paint | Fill | null;
  stroke?: Paint | Stroke | null;
  /** Replaces just the paint of the fill, and turns it on. */
  fillColor?: string;
  strokeColor?: string;
  /** Which is drawn first. */
  paintOrder?: (typeof PAINT_ORDERS)[number];
  antialias?: boolean;
  /** Where hit tests find it: on its fill and stroke, nowhere, inside its path even if unfilled, or in its box. */
  hitArea?: (typeof HIT_AREAS)[number];
}

/** Red, green, blue and alpha from 0 to 255 for each node, or a CSS colour for each. */
export type Colors = Uint8Array | Uint8ClampedArray | readonly string[];

/** The properties of one node are for all, and these arrays have values for each. */
export interface ArrayProperties extends GroupProperties, ShapeProperties {
  /** a, b, c, d, e and f of each. */
  transforms?: Numbers;
  /** x and y of each. */
  positions?: Numbers;
  opacities?: Numbers;
  /** 0 hides a node. */
  visibilities?: Numbers;
  fillColors?: Colors;
  strokeColors?: Colors;
}

/** Each array, with the property that it is the plural of and the numbers that a node takes of it. */
const COLUMNS = [
  ["transforms", "transform", 6],
  ["positions", "position", 2],
  ["opacities", "opacity", 1],
  ["visibilities", "visible", 1],
  ["fillColors", "fillColor", 4],
  ["strokeColors", "strokeColor", 4],
] as const;

/** In the order of `Property` in native/scene_properties.cc. */
const NATIVE_PROPERTIES = [
  ...COLUMNS.map(([name]) => name), "fill", "stroke", "blendMode", "paintOrder", "hitArea", "isolated", "seamless",
  "antialias",
];

const NODE_KEYS = ["transform", "position", "opacity", "visible", "blendMode"];
export const GROUP_KEYS = [...NODE_KEYS, "isolated", "seamless"];
export const SHAPE_KEYS = [
  ...NODE_KEYS, "fill", "stroke", "fillColor", "strokeColor", "paintOrder", "antialias", "hitArea",
];
export const ARRAY_KEYS = [...new Set([...GROUP_KEYS, ...SHAPE_KEYS]), ...COLUMNS.map(([name]) => name)];

function checkedColumn(name: string, given: unknown, width: number, count: number): unknown {
  const forEach = (each: number) => `${String(each)} for each of ${String(count)} nodes`;
  if (!name.endsWith("Colors")) {
    checkLength(name, finiteNumbers(name, given), width * count, forEach(width));
  } else if (Array.isArray(given)) {
    checkLength(name, given, count, forEach(1));
    const wrong = given.findIndex((color) => typeof color !== "string");
    if (wrong >= 0) throw mismatch(itemName(name, wrong), "a CSS colour", given[wrong]);
  } else if (/^\[object Uint8(Clamped)?Array\]$/.test(Object.prototype.toString.call(given))) {
    checkLength(name, given as Uint8Array, width * count, forEach(width));
  } else {
    throw mismatch(name, "a Uint8Array of red, green, blue and alpha, or an array of CSS colours", given);
  }
  return given;
}

/** What `native/scene_properties.cc` reads, for `count` nodes. It takes a single value as an array of one. */
export function nativeProperties(
  given: ArrayProperties,
  keys: readonly string[],
  count: number,
  patternHandle: PatternHandle,
): object {
  knownKeys("properties", given, keys);
  const { transform, position, opacity, visible, fillColor, strokeColor, fill, stroke } = given;
  const native: Record<string, unknown> = {};
  if (transform !== undefined) native.transforms = Object.values(toMatrix("transform", transform));
  if (position !== undefined) native.positions = Object.values(toPoint("position", position));
  if (opacity !== undefined) native.opacities = [finite("opacity", opacity)];
  if (visible !== undefined) native.visibilities = [Number(flag("visible", visible))];
  if (fillColor !== undefined) native.fillColors = text("fillColor", fillColor);
  if (strokeColor !== undefined) native.strokeColors = text("strokeColor", strokeColor);
  for (const [name, single, width] of COLUMNS) {
    if (given[name] === undefined) continue;
    if (name in native) throw invalid(`give ${single} or ${name}, not both`);
    native[name] = checkedColumn(name, given[name], width, count);
  }

  if (fill !== undefined) native.fill = fill === null ? null : nativeFill(fill, patternHandle);
  if (stroke !== undefined) native.stroke = stroke === null ? null : nativeStroke(stroke, patternHandle);
  if (given.blendMode !== undefined) native.blendMode = choice("blendMode", given.blendMode, BLEND_MODES);
  if (given.paintOrder !== undefined) native.paintOrder = choice("paintOrder", given.paintOrder, PAINT_ORDERS);
  if (given.hitArea !== undefined) native.hitArea = choice("hitArea", given.hitArea, HIT_AREAS);
  for (const name of ["isolated", "seamless", "antialias"] as const) {
    if (given[name] !== undefined) native[name] = flag(name, given[name]);
  }
  return Object.entries(native).flatMap(([name, value]) => [NATIVE_PROPERTIES.indexOf(name), value]);
}
