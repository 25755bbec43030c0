// What is known of each pipeline. All is copied when it is created, since pages reuse their descriptors.

import type { SourceLines } from "../../protocol.js";
import { linesAround } from "../source.js";
import { activity, count } from "./activity.js";
import { intercept, observe } from "./hooks.js";

interface Stage {
  kind: "vertex" | "fragment" | "compute";
  module: GPUShaderModule;
  entryPoint: string | undefined;
}

/** What a render pipeline has in common with every pass that can use it. */
export interface Attachments {
  readonly colorFormats: readonly (GPUTextureFormat | undefined)[];
  readonly depthFormat: GPUTextureFormat | undefined;
  readonly samples: number | undefined;
}

export interface Pipeline {
  /** The same for equal pipelines. */
  readonly key: string;
  readonly object: GPUPipelineBase & GPUObjectBase;
  /** The last of its stages, which says most about it. */
  readonly stage: Stage;
  readonly topology: GPUPrimitiveTopology;
  /** Whether it writes to each colour attachment. */
  readonly writes: readonly boolean[];
  readonly attachments?: Attachments;
  /** What it takes to draw the same triangles. */
  readonly render?: Pick<GPURenderPipelineDescriptor, "layout" | "vertex" | "primitive"> & {
    fragment: GPUProgrammableStage | undefined;
  };
}

type Descriptor = GPURenderPipelineDescriptor | GPUComputePipelineDescriptor;

const codes = new WeakMap<GPUShaderModule, string>();
const codeNumbers = new Map<string, number>();
const pipelines = new WeakMap<object, Pipeline>();

export function pipelineOf(object: unknown): Pipeline | undefined {
  return pipelines.get(object as object);
}

function keyOf(stage: GPUProgrammableStage | undefined): unknown {
  if (!stage) return undefined;
  const code = codes.get(stage.module) ?? "";
  if (!codeNumbers.has(code)) codeNumbers.set(code, codeNumbers.size);
  return [codeNumbers.get(code), stage.entryPoint, stage.constants];
}

function copiedStage({ module, entryPoint, constants }: GPUProgrammableStage): GPUProgrammableStage {
  return { module, entryPoint, constants: { ...constants } };
}

function copiedBuffer(buffer: GPUVertexBufferLayout | null | undefined): GPUVertexBufferLayout | null {
  return buffer ? { ...buffer, attributes: Array.from(buffer.attributes, (attribute) => ({ ...attribute })) } : null;
}

function read(descriptor: Descriptor): Omit<Pipeline, "object"> {
  const stageOf = (kind: Stage["kind"], { module, entryPoint }: GPUProgrammableStage) => ({ kind, module, entryPoint });
  if ("compute" in descriptor) {
    const key = JSON.stringify([descriptor.label, keyOf(descriptor.compute)]);
    return { key, stage: stageOf("compute", descriptor.compute), topology: "point-list", writes: [] };
  }
  const { label, layout, vertex, fragment, primitive, depthStencil, multisample } = descriptor;
  const topology = primitive?.topology ?? "triangle-list";
  const targets = [...(fragment?.targets ?? [])];
  return {
    key: JSON.stringify([label, keyOf(vertex), keyOf(fragment), topology, targets.map((target) => !target?.blend)]),
    stage: fragment ? stageOf("fragment", fragment) : stageOf("vertex", vertex),
    topology,
    writes: targets.map((target) => Boolean(target) && target?.writeMask !== 0),
    render: {
      layout,
      vertex: { ...copiedStage(vertex), buffers: Array.from(vertex.buffers ?? [], copiedBuffer) },
      fragment: fragment && copiedStage(fragment),
      primitive: { ...primitive },
    },
    attachments: {
      colorFormats: targets.map((target) => target?.format),
      depthFormat: depthStencil?.format,
      samples: multisample?.count,
    },
  };
}

/** Finds a stage's function in its WGSL. A module with only one of that kind need not name it. */
export function entryPointOf({ kind, module, entryPoint }: Stage): { name: string; source: SourceLines } {
  const code = codes.get(module) ?? "";
  const uncommented = code.replace(/\/\/.*|\/\*[^]*?\*\//g, (comment) => comment.replace(/./g, " "));
  const functions = [...uncommented.matchAll(new RegExp(`@${kind}\\b[^{]*?\\bfn\\s+([^\\s(]+)`, "g"))];
  const found = functions.find(([, name]) => name === entryPoint) ?? functions[0];
  const line = found ? uncommented.slice(0, found.index + found[0].length).split("\n").length : 1;
  return { name: found?.[1] ?? "", source: linesAround(module.label || "WGSL", code, line) };
}

/** The bindings of a group that any function of the stage's module could write to. */
export function writableBindings({ module }: Stage, group: number): number[] {
  const number = (declaration: string, attribute: string) =>
    parseInt(new RegExp(`@${attribute}\\s*\\(\\s*(\\w+)`).exec(declaration)?.[1] ?? "");
  return (codes.get(module) ?? "")
    .split(";")
    .filter((declaration) => /\bvar\b[^]*\b(read_)?write\b/.test(declaration) && number(declaration, "group") === group)
    .map((declaration) => number(declaration, "binding"));
}

function countCompile(): void {
  activity.compiles++;
  count("pipeline_creates");
}

export function trackPipelines(): void {
  const device = GPUDevice.prototype;
  observe(device, "createShaderModule", (_, module, { code }) => codes.set(module, code));
  for (const name of ["createRenderPipeline", "createComputePipeline"] as const) {
    observe(device, name, (_, object, descriptor) => {
      countCompile();
      pipelines.set(object, { ...read(descriptor), object });
    });
  }
  const compileAsync = async <Compiled extends Pipeline["object"]>(compiling: Promise<Compiled>, given: Descriptor) => {
    countCompile();
    activity.pendingCompiles++;
    // A descriptor that cannot be read fails with the browser's own error.
    const reading = new Promise<Omit<Pipeline, "object">>((resolve) => {
      resolve(read(given));
    }).catch(() => undefined);
    try {
      const [object, known] = await Promise.all([compiling, reading]);
      if (known) pipelines.set(object, { ...known, object });
      return object;
    } finally {
      activity.pendingCompiles--;
    }
  };
  intercept(device, "createRenderPipelineAsync", (_, proceed, given) => compileAsync(proceed(given), given));
  intercept(device, "createComputePipelineAsync", (_, proceed, given) => compileAsync(proceed(given), given));
}
