// What all the wrappers share: the frame being drawn, and running totals of the page's work.

import type { Counters } from "../../protocol.js";
import type { Frame } from "../frame.js";

export const activity = {
  /** Undefined between frames, when the wrappers only keep track. */
  frame: undefined as Frame | undefined,
  draws: 0,
  compiles: 0,
  pendingCompiles: 0,
  hasDevice: false,
};

export function count(counter: keyof Counters, amount = 1): void {
  if (activity.frame) activity.frame.counters[counter] += amount;
}

/** Does the probe's own work, which the wrappers neither count nor change. */
export function unobserved<T>(work: () => T): T {
  const { frame, draws, compiles } = activity;
  activity.frame = undefined;
  try {
    return work();
  } finally {
    Object.assign(activity, { frame, draws, compiles });
  }
}
