// Checks of arrays of numbers. An error names the first index that is wrong.

import { invalid, mismatch } from "./checks.js";

/** A typed array of numbers, or a plain one. */
export type Numbers = ArrayLike<number>;

function arrayOf(name: string, value: unknown): Numbers {
  if (Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value)) return value as Numbers;
  throw mismatch(name, "an array or a typed array of numbers", value);
}

export function itemName(name: string, index: number): string {
  return `${name}[${String(index)}]`;
}

export function finiteNumbers(name: string, value: unknown): Numbers {
  const numbers = arrayOf(name, value);
  for (let index = 0; index < numbers.length; index++) {
    if (!Number.isFinite(numbers[index])) throw mismatch(itemName(name, index), "a finite number", numbers[index]);
  }
  return numbers;
}

export function checkLength(name: string, array: ArrayLike<unknown>, length: number, why = ""): void {
  if (array.length === length) return;
  throw invalid(`${name} must have a length of ${String(length)}${why && ` (${why})`}, not ${String(array.length)}`);
}

/** Finite numbers in whole groups, whose members `layout` names. */
export function groupsOf(name: string, value: unknown, layout: readonly string[]): Numbers {
  const numbers = finiteNumbers(name, value);
  if (numbers.length % layout.length === 0) return numbers;
  throw invalid(`${name} has ${String(numbers.length)} numbers, which are not whole groups of ${layout.join(", ")}`);
}

/** Where each run starts among `total` of `unit`, and then `total`, as in Apache Arrow. By default there is one run. */
export function offsetsInto(name: string, value: unknown, total: number, unit: string): Uint32Array {
  if (value === undefined) return Uint32Array.of(0, total);
  const offsets = arrayOf(name, value);
  for (let index = 0, least = 0; index < offsets.length; index++) {
    const offset = offsets[index];
    if (offset === undefined || !Number.isInteger(offset) || offset < least || offset > (index ? total : 0)) {
      const range = `a whole number from ${String(least)} to ${String(total)}, the number of ${unit}`;
      throw mismatch(itemName(name, index), index ? range : "0", offset);
    }
    least = offset;
  }
  const last = offsets[offsets.length - 1];
  if (last !== total) throw mismatch(`the last of ${name}`, `${String(total)}, the number of ${unit}`, last);
  return Uint32Array.from(offsets);
}
