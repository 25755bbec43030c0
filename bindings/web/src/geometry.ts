import { finite, mismatch } from "./checks.js";

/** The y axis points down. */
export interface Point {
  readonly x: number;
  readonly y: number;
}

/** A `DOMRect` is one. */
export interface Rect extends Point {
  readonly width: number;
  readonly height: number;
}

/** An affine map, as SVG's `matrix(a b c d e f)`: x' = a x + c y + e, y' = b x + d y + f. A `DOMMatrix` is one. */
export interface Matrix {
  readonly a: number;
  readonly b: number;
  readonly c: number;
  readonly d: number;
  readonly e: number;
  readonly f: number;
}

export const IDENTITY: Matrix = Object.freeze({ a: 1, b: 0, c: 0, d: 1, e: 0, f: 0 });

function finiteMembers<Key extends string>(name: string, value: unknown, keys: readonly Key[]): Record<Key, number> {
  if (typeof value !== "object" || value === null) throw mismatch(name, `an object with ${keys.join(", ")}`, value);
  const copy = {} as Record<Key, number>;
  for (const key of keys) {
    const member = (value as Record<Key, unknown>)[key];
    copy[key] = Number.isFinite(member) ? (member as number) : finite(`${name}.${key}`, member);
  }
  return copy;
}

// Each checks an argument, and returns a plain copy that the caller can no longer change.

export function toPoint(name: string, value: unknown): Point {
  return finiteMembers(name, value, ["x", "y"]);
}

export function toRect(name: string, value: unknown): Rect {
  return finiteMembers(name, value, ["x", "y", "width", "height"]);
}

export function toMatrix(name: string, value: unknown): Matrix {
  return finiteMembers(name, value, ["a", "b", "c", "d", "e", "f"]);
}
