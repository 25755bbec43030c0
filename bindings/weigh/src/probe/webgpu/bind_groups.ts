// What each bind group holds. All is copied when it is created, since pages reuse their descriptors.

import { observe } from "./hooks.js";
import { type Pipeline, pipelineOf } from "./pipelines.js";
import { subresourceOf } from "./textures.js";

interface Bindings {
  readonly entries: GPUBindGroupEntry[];
  /** The render pipeline that its layout was asked of. */
  readonly owner: Pipeline | undefined;
}

const owners = new WeakMap<GPUBindGroupLayout, Pipeline | undefined>();
const groups = new WeakMap<object, Bindings>();

export function bindingsOf(group: unknown): Bindings | undefined {
  return groups.get(group as object);
}

export function texturesIn(group: unknown): GPUTexture[] {
  return (bindingsOf(group)?.entries ?? []).flatMap(({ resource }) => subresourceOf(resource)?.texture ?? []);
}

function copied({ binding, resource }: GPUBindGroupEntry): GPUBindGroupEntry {
  if (!("buffer" in resource)) return { binding, resource };
  return { binding, resource: { buffer: resource.buffer, offset: resource.offset, size: resource.size } };
}

export function trackBindGroups(): void {
  observe(GPURenderPipeline.prototype, "getBindGroupLayout", (pipeline, layout) =>
    owners.set(layout, pipelineOf(pipeline)),
  );
  observe(GPUDevice.prototype, "createBindGroup", (_, group, { layout, entries }) =>
    groups.set(group, { entries: Array.from(entries, copied), owner: owners.get(layout) }),
  );
}
