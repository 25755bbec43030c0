// A trial's scale and window, applied to viewports and scissors.

import type { Trial, TrialWindow } from "../protocol.js";

export type Rectangle = readonly [x: number, y: number, width: number, height: number];

export function hasWindow({ window }: Trial): boolean {
  return window.left > 0 || window.top > 0 || window.right < 1 || window.bottom < 1;
}

/** Shrinks towards the origin, to whole pixels. What had pixels keeps at least one. */
export function scaled([x, y, width, height]: Rectangle, scale: number): Rectangle {
  if (scale === 1) return [x, y, width, height];
  const [left, top] = [Math.floor(x * scale), Math.floor(y * scale)];
  const size = (from: number, length: number, start: number) =>
    length > 0 ? Math.max(Math.floor((from + length) * scale) - start, 1) : 0;
  return [left, top, size(x, width, left), size(y, height, top)];
}

/** The part of a scissor inside the window of a target of this size, with y counted from the window's `top`. */
export function cut(scissor: Rectangle, window: TrialWindow, targetWidth: number, targetHeight: number): Rectangle {
  const [x, y, width, height] = scissor;
  const left = Math.max(x, Math.round(window.left * targetWidth));
  const top = Math.max(y, Math.round(window.top * targetHeight));
  const right = Math.min(x + width, Math.round(window.right * targetWidth));
  const bottom = Math.min(y + height, Math.round(window.bottom * targetHeight));
  return right > left && bottom > top ? [left, top, right - left, bottom - top] : [0, 0, 0, 0];
}
