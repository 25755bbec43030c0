// What the user sees of a page, for the tests of the element and the playground.

import assert from "node:assert/strict";
import { Picture } from "#druse";

export const WHITE = [255, 255, 255];
export const RED = [255, 0, 0];
export const GREEN = [0, 128, 0];
export const BLUE = [0, 0, 255];

/** Gives a function from a point of a screenshot, in device pixels, to its colour. */
export async function look(pageOrLocator) {
  const { width, pixels } = await Picture.decode(await pageOrLocator.screenshot());
  return (x, y) => {
    const at = 4 * (Math.floor(y) * width + Math.floor(x));
    return [...pixels.subarray(at, at + 3)];
  };
}

/** Each member of `expected` is that of `actual`, but for rounding. */
export function assertClose(actual, expected, tolerance = 1e-6) {
  for (const [key, value] of Object.entries(expected)) {
    assert.ok(Math.abs(actual[key] - value) <= tolerance, `${key} is ${actual[key]}, not ${value}`);
  }
}

/** Runs in the page before its scripts. `wakeUps()` then gives the frames and timers asked for in a while. */
export function countWakeUps() {
  const { requestAnimationFrame: request } = window;
  let count = 0;
  for (const name of ["requestAnimationFrame", "setTimeout", "setInterval", "requestIdleCallback"]) {
    const original = window[name];
    window[name] = (...parameters) => (count++, original(...parameters));
  }
  const pass = async (frames) => {
    while (frames-- > 0) await new Promise((resolve) => request(resolve));
  };
  window.wakeUps = async () => {
    await pass(4);
    count = 0;
    await pass(8);
    return count;
  };
}

/** Moves fingers as a touch screen does. Each step lists the points of all that are down. */
export async function touch(page, ...steps) {
  const session = await page.context().newCDPSession(page);
  for (const [index, points] of [...steps, []].entries()) {
    await session.send("Input.dispatchTouchEvent", {
      type: index === 0 ? "touchStart" : points.length > 0 ? "touchMove" : "touchEnd",
      touchPoints: points.map(([x, y], id) => ({ x, y, id })),
    });
  }
}
