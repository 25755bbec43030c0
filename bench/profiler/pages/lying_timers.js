// How the benchmark's pages make the browser's timers lie, as `?timers=` says: honest, parts, flat, cheap, quantised
// or removed. Each graphics API has a script of its own that puts these readings in place of the browser's.

export const timers = new URLSearchParams(location.search).get("timers") ?? "honest";

const FLAT_PASS_NS = 300_000;
const STEP_NS = 2 ** 24;

let withheldNs = 0;

/**
 * What a timer reads for `elapsedNs` spent on this many passes. `last` is set if they end the frame, whose last pass
 * must be a cheap one. Call it once for each reading, in the frame's order.
 */
export function reading(elapsedNs, { passes, last }) {
  if (timers === "parts") return passes === 1 ? 3 * elapsedNs : elapsedNs;
  if (timers === "flat") return passes * FLAT_PASS_NS;
  if (timers === "quantised") return Math.floor(elapsedNs / STEP_NS + Math.random()) * STEP_NS;
  if (timers !== "cheap" || passes !== 1) return elapsedNs;
  // The last pass is charged with most of the others' time, so the total stays true.
  const readNs = last ? elapsedNs + withheldNs : Math.round(elapsedNs / 10);
  withheldNs = last ? 0 : withheldNs + elapsedNs - readNs;
  return readNs;
}
