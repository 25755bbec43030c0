// The forms of WebGL's draw calls, and how to ask each for fewer items or for a single primitive.

import { itemsOf, keepsDraw, keptCount, keptRuns } from "../density.js";
import type { FrameElement } from "../frame.js";
import { GL } from "./natives.js";

/** Where a call has each of its arguments. In a multi-draw, a count or a start is a list followed by an offset. */
export interface DrawForm {
  count: number;
  /** A vertex, or an offset in bytes if there is a `type` of index. */
  start: number;
  type?: number;
  instances?: number;
  drawCount?: number;
}

const ARRAYS = { start: 1, count: 2 };
const ELEMENTS = { count: 1, type: 2, start: 3 };
const INSTANCED_ARRAYS = { ...ARRAYS, instances: 3 };
const INSTANCED_ELEMENTS = { ...ELEMENTS, instances: 4 };
const MULTI_ARRAYS = { start: 1, count: 3 };
const MULTI_ELEMENTS = { count: 1, type: 3, start: 4 };

export const CONTEXT_DRAWS = {
  drawArrays: ARRAYS,
  drawElements: ELEMENTS,
  drawArraysInstanced: INSTANCED_ARRAYS,
  drawElementsInstanced: INSTANCED_ELEMENTS,
  drawRangeElements: { count: 3, type: 4, start: 5 },
} satisfies Record<string, DrawForm>;

export const EXTENSION_DRAWS: Record<string, DrawForm> = {
  drawArraysInstancedANGLE: INSTANCED_ARRAYS,
  drawElementsInstancedANGLE: INSTANCED_ELEMENTS,
  drawArraysInstancedBaseInstanceWEBGL: INSTANCED_ARRAYS,
  drawElementsInstancedBaseVertexBaseInstanceWEBGL: INSTANCED_ELEMENTS,
  multiDrawArraysWEBGL: { ...MULTI_ARRAYS, drawCount: 5 },
  multiDrawElementsWEBGL: { ...MULTI_ELEMENTS, drawCount: 6 },
  multiDrawArraysInstancedWEBGL: { ...MULTI_ARRAYS, instances: 5, drawCount: 7 },
  multiDrawElementsInstancedWEBGL: { ...MULTI_ELEMENTS, instances: 6, drawCount: 8 },
  multiDrawArraysInstancedBaseInstanceWEBGL: { ...MULTI_ARRAYS, instances: 5, drawCount: 9 },
  multiDrawElementsInstancedBaseVertexBaseInstanceWEBGL: { ...MULTI_ELEMENTS, instances: 6, drawCount: 12 },
};

/** n primitives take `each` * n + `shared` vertices. */
function topology(mode: unknown): { each: number; shared: number } {
  if (mode === GL.TRIANGLES) return { each: 3, shared: 0 };
  if (mode === GL.LINES) return { each: 2, shared: 0 };
  if (mode === GL.POINTS) return { each: 1, shared: 0 };
  return { each: 1, shared: mode === GL.TRIANGLE_STRIP || mode === GL.TRIANGLE_FAN ? 2 : 1 };
}

function indexBytes(type: unknown): number {
  return type === GL.UNSIGNED_INT ? 4 : type === GL.UNSIGNED_SHORT ? 2 : 1;
}

/** A copy of one of a multi-draw's lists, which takes its place in `call`. */
function ownList(call: unknown[], position: number): Int32Array {
  const list = Int32Array.from(call[position] as Iterable<number>);
  call[position] = list;
  return list.subarray(Number(call[position + 1]));
}

function thinnedMultiDraw(form: DrawForm, original: unknown[], drawCount: number, density: number): unknown[] {
  const call = [...original];
  const { each, shared } = topology(call[0]);
  const counts = ownList(call, form.count);
  const instances = form.instances === undefined ? undefined : ownList(call, form.instances);
  for (const [i, count] of counts.subarray(0, drawCount).entries()) {
    const primitives = Math.floor((count - shared) / each);
    const items = itemsOf(instances?.[i] ?? 1, primitives, drawCount);
    if (items === "instances" && instances) instances[i] = keptCount(instances[i] ?? 0, density);
    else if (items === "primitives") counts[i] = keptCount(primitives, density) * each + shared;
    else if (items === "draws" && !keepsDraw(i, density)) counts[i] = 0;
  }
  return call;
}

function amountsOf(form: DrawForm, call: unknown[]): { instances: number; primitives: number } {
  const { each, shared } = topology(call[0]);
  return {
    instances: form.instances === undefined ? 1 : Number(call[form.instances]),
    primitives: Math.floor((Number(call[form.count]) - shared) / each),
  };
}

/** Whether a density thins such a draw, as it may any multi-draw. */
export function hasItems(form: DrawForm, call: unknown[], element: FrameElement): boolean {
  if (form.drawCount !== undefined) return true;
  const { instances, primitives } = amountsOf(form, call);
  return itemsOf(instances, primitives, element.surveyedDraws) !== undefined;
}

/** The calls that draw `density` of what `call` does. `element` has not counted it yet. */
export function thinned(
  form: DrawForm,
  call: unknown[],
  element: FrameElement,
  density: number,
  withoutGaps: boolean,
): unknown[][] {
  if (form.drawCount !== undefined) return [thinnedMultiDraw(form, call, Number(call[form.drawCount]), density)];
  const { each, shared } = topology(call[0]);
  const { instances, primitives } = amountsOf(form, call);
  const items = itemsOf(instances, primitives, element.surveyedDraws);
  // WebGL cannot start at a later instance, nor a fan or a strip at a later vertex without changing it.
  if (items === "instances") return [call.with(form.instances ?? 0, keptCount(instances, density))];
  if (items !== "primitives") return items === undefined || keepsDraw(element.draws, density) ? [call] : [];
  if (shared > 0 || withoutGaps) return [call.with(form.count, keptCount(primitives, density) * each + shared)];
  const step = each * (form.type === undefined ? 1 : indexBytes(call[form.type]));
  return keptRuns(primitives, density).map(({ first, count }) =>
    call.with(form.start, Number(call[form.start]) + first * step).with(form.count, count * each),
  );
}

/** The call that draws only the first primitive of `original`. */
export function firstPrimitive(form: DrawForm, original: unknown[]): unknown[] {
  const call = [...original];
  const { each, shared } = topology(call[0]);
  const lower = (position: number | undefined, most: number, inList: boolean) => {
    if (position === undefined) return;
    if (inList) {
      const list = ownList(call, position);
      list[0] = Math.min(list[0] ?? 0, most);
    } else {
      call[position] = Math.min(Number(call[position]), most);
    }
  };
  lower(form.count, each + shared, form.drawCount !== undefined);
  lower(form.instances, 1, form.drawCount !== undefined);
  lower(form.drawCount, 1, false);
  return call;
}
