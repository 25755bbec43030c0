import { choice, knownKeys, notNegative, positive } from "./checks.js";
import { IDENTITY, type Matrix, toMatrix } from "./geometry.js";

/** The space that a hit test is asked in. */
export interface HitOptions {
  /** From the content's space to that of the question, such as a view's `transform`. */
  transform?: Matrix;
  /** A shape this near still counts, in the space of the question. */
  tolerance?: number;
  /** A view's, for non-scaling strokes. */
  pixelRatio?: number;
}

export interface BoxOptions extends HitOptions {
  /** Whether any part of a shape must be in the box, which is the default, or all of it. */
  rule?: "touches" | "contains";
}

export type NativeHitOptions = Required<HitOptions>;
export type NativeBoxOptions = NativeHitOptions & { rule: number };

const KEYS = ["transform", "tolerance", "pixelRatio"];

export function hitOptions(options: HitOptions, keys = KEYS): NativeHitOptions {
  knownKeys("options", options, keys);
  const { transform = IDENTITY, tolerance = 0, pixelRatio = 1 } = options;
  return {
    transform: toMatrix("transform", transform),
    tolerance: notNegative("tolerance", tolerance),
    pixelRatio: positive("pixelRatio", pixelRatio),
  };
}

export function boxOptions(options: BoxOptions): NativeBoxOptions {
  const common = hitOptions(options, [...KEYS, "rule"]);
  return { ...common, rule: choice("rule", options.rule ?? "touches", ["touches", "contains"]) };
}
