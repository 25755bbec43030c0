// What the tests of image files share.

import assert from "node:assert/strict";

import { pixel } from "./drawings.js";

/** The samples of the four corners, the top two first. */
export function quarters(picture) {
  return [0, picture.height - 1].flatMap((y) => [0, picture.width - 1].flatMap((x) => pixel(picture, x, y)));
}

export function assertNear(actual, expected, most, name = "samples") {
  const near = actual.length === expected.length && actual.every((each, at) => Math.abs(each - expected[at]) <= most);
  assert.ok(near, `${name}: [${actual}] is not within ${most} of [${expected}]`);
}
