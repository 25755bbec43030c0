// The arguments of a draw that has fewer items. Direct and indirect draws give theirs in the same order.

import { itemsOf, keptRuns } from "../density.js";

/** Vertices or indices, instances, the first vertex or index, and last of all the first instance. */
export type DrawArguments = readonly number[];

/** The vertices that each primitive adds, and those that a strip needs before its first. */
const VERTICES: Record<GPUPrimitiveTopology, { each: number; before: number }> = {
  "point-list": { each: 1, before: 0 },
  "line-list": { each: 2, before: 0 },
  "line-strip": { each: 1, before: 1 },
  "triangle-list": { each: 3, before: 0 },
  "triangle-strip": { each: 1, before: 2 },
};

export function isDirect(name: string): boolean {
  return name === "draw" || name === "drawIndexed";
}

export function primitivesOf(vertices: number, topology: GPUPrimitiveTopology): number {
  const { each, before } = VERTICES[topology];
  return Math.floor(Math.max(vertices - before, 0) / each);
}

export function drawArguments(indexed: boolean, parameters: readonly unknown[]): DrawArguments {
  const [vertices = 0, instances = 1, first = 0, fourth = 0, fifth = 0] = parameters as (number | undefined)[];
  return indexed ? [vertices, instances, first, fourth, fifth] : [vertices, instances, first, fourth];
}

export function onePrimitive([vertices = 0, instances = 1, ...rest]: DrawArguments, topology: GPUPrimitiveTopology) {
  const { each, before } = VERTICES[topology];
  return [Math.min(vertices, each + before), Math.min(instances, 1), ...rest];
}

/**
 * The draws that keep `density` of the instances or primitives of one, or nothing if it has too few of both. Unless
 * `movesFirstInstance`, the instances kept are the first ones.
 */
export function thinned(
  draw: DrawArguments,
  topology: GPUPrimitiveTopology,
  density: number,
  movesFirstInstance = true,
): DrawArguments[] | undefined {
  const [vertices = 0, instances = 1, firstVertex = 0] = draw;
  const { each, before } = VERTICES[topology];
  const primitives = primitivesOf(vertices, topology);
  const items = itemsOf(instances, primitives, 0);
  if (items === "instances") {
    return keptRuns(instances, density, movesFirstInstance ? primitives : 0).map(({ first, count }) =>
      draw.with(1, count).with(-1, (draw.at(-1) ?? 0) + first),
    );
  }
  if (items !== "primitives") return undefined;
  return keptRuns(primitives, density).map(({ first, count }) => {
    // The triangles of a strip face alternate ways.
    const start = topology === "triangle-strip" ? first - (first % 2) : first;
    return draw.with(0, count * each + before).with(2, firstVertex + start * each);
  });
}
