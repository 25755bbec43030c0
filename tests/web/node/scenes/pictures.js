// What the tests of scenes and effects share.

import assert from "node:assert/strict";
import { DruseError, Picture } from "#druse";

export const CLEAR = [0, 0, 0, 0];
export const BLACK = [0, 0, 0, 255];
export const WHITE = [255, 255, 255, 255];
export const RED = [255, 0, 0, 255];
export const LIME = [0, 255, 0, 255];
export const BLUE = [0, 0, 255, 255];

export function pixel({ width, pixels }, x, y) {
  return [...pixels.subarray(4 * (y * width + x), 4 * (y * width + x + 1))];
}

/** For a colour that passes through rounding. */
export function assertNear(actual, expected, levels = 1) {
  const isNear = actual.every((value, channel) => Math.abs(value - expected[channel]) <= levels);
  assert.ok(isNear, `${actual} is not within ${levels} of ${expected}`);
}

/** The area that is covered, in pixels. */
export function area({ pixels }) {
  return pixels.reduce((sum, value, index) => (index % 4 === 3 ? sum + value : sum), 0) / 255;
}

export function pictureOf(width, height, colorAt) {
  const colors = Array.from({ length: width * height }, (_, at) => colorAt(at % width, Math.floor(at / width)));
  return new Picture(width, height, Uint8Array.from(colors.flat()));
}

/** What `assert.throws()` and `assert.rejects()` take. */
export function refusal(message, code = "invalid_argument") {
  return (error) => {
    assert.ok(error instanceof DruseError, error);
    assert.match(error.message, message);
    assert.equal(error.code, code);
    return true;
  };
}
