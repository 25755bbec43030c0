// Which of a frame's items a trial's density keeps.

const LEAST_INSTANCES = 8;
const LEAST_PRIMITIVES = 32;
const LEAST_DRAWS = 8;

/** Each run is a draw call of its own, so only a draw whose primitives far outweigh a call is split. */
const PRIMITIVES_PER_RUN = 2048;
const MOST_RUNS = 16;

/** What counts as the items of a draw. `elementDraws` is how many draws its element has in a frame. */
export function itemsOf(
  instances: number,
  primitives: number,
  elementDraws: number,
): "instances" | "primitives" | "draws" | undefined {
  if (instances >= LEAST_INSTANCES) return "instances";
  if (primitives >= LEAST_PRIMITIVES) return "primitives";
  return elementDraws >= LEAST_DRAWS ? "draws" : undefined;
}

export function keptCount(count: number, density: number): number {
  return Math.round(count * density);
}

/** Whether to keep an element's draw, counted from 0. */
export function keepsDraw(ordinal: number, density: number): boolean {
  return keptCount(ordinal + 1, density) > keptCount(ordinal, density);
}

/** The items to keep of one draw, as runs that are spread evenly over it. An item has `primitivesEach`. */
export function keptRuns(items: number, density: number, primitivesEach = 1): { first: number; count: number }[] {
  const kept = keptCount(items, density);
  const affordable = Math.floor((kept * primitivesEach) / PRIMITIVES_PER_RUN);
  const runs = Math.min(Math.max(affordable, 1), MOST_RUNS, kept);
  return Array.from({ length: runs }, (_, run) => ({
    first: Math.floor((items * run) / runs),
    count: Math.floor((kept * (run + 1)) / runs) - Math.floor((kept * run) / runs),
  })).map(({ first, count }) => ({ first: Math.min(first, items - count), count }));
}
