// Counts the layers that one element draws on a pixel, by drawing it again into a stencil buffer of the probe's own.
// That works whatever its shader writes. It is in an encoder and an error scope of its own, so the page never notices.

import { type Rectangle, scaled } from "../rectangles.js";
import { bindingsOf } from "./bind_groups.js";
import { type Command, isState, type Issue, issuerOf } from "./commands.js";
import { type Pipeline, pipelineOf, writableBindings } from "./pipelines.js";
import { slotOf } from "./variation.js";

/** The depth aspect is for shaders that write a depth. */
const FORMAT = "depth24plus-stencil8";
/** Triangles cover the same shares of a smaller target. Points and lines do not. */
const LONGEST_SIDE_PX = 256;
const ROW_ALIGNMENT = 256;

function cloneOf(device: GPUDevice, { render }: Pipeline): GPURenderPipeline {
  if (!render) throw new Error("a compute pipeline draws no layers");
  const { layout, vertex, fragment, primitive } = render;
  const counting: GPUStencilFaceState = { passOp: "increment-clamp" };
  return device.createRenderPipeline({
    layout,
    vertex,
    // An automatic layout has only what its shaders use, and the page's bind groups have all of that.
    fragment: layout === "auto" && fragment ? { ...fragment, targets: [] } : undefined,
    primitive,
    depthStencil: { format: FORMAT, depthWriteEnabled: false, stencilFront: counting, stencilBack: counting },
  });
}

/** Issues the draws of the pipelines with this key, each after the state that it needs. */
function replay(device: GPUDevice, issue: Issue, log: readonly Command[], key: string, scale: number): void {
  const clones = new Map<Pipeline, GPURenderPipeline>();
  const cloned = (pipeline: Pipeline) => {
    clones.set(pipeline, clones.get(pipeline) ?? cloneOf(device, pipeline));
    return clones.get(pipeline);
  };
  /** A bind group of an automatic layout fits only its own pipeline. */
  const remade = (index: number, group: unknown) => {
    const { owner, entries = [] } = bindingsOf(group) ?? {};
    if (owner?.key !== key || owner.render?.layout !== "auto") return group;
    const writable = writableBindings(owner.stage, index);
    if (entries.some(({ binding }) => writable.includes(binding))) throw new Error("the shader may write to it");
    const layout = cloned(owner)?.getBindGroupLayout(index);
    return layout && device.createBindGroup({ layout, entries });
  };

  const held = new Map<unknown, Command>();
  let pipeline: Pipeline | undefined;
  for (const command of log) {
    const { name, parameters } = command;
    if (name === "setPipeline") pipeline = pipelineOf(parameters[0]);
    if (isState(command)) {
      held.set(slotOf(command), command);
    } else if (name === "setViewport" || name === "setScissorRect") {
      const rectangle = parameters.slice(0, 4) as [...Rectangle];
      issue(name, [...scaled(rectangle, scale), ...parameters.slice(4)]);
    } else if (pipeline?.key === key) {
      for (const state of held.values()) {
        const [index, group, ...offsets] = state.parameters as [number, ...unknown[]];
        if (state.name === "setPipeline") issue(state.name, [cloned(pipeline)]);
        else if (state.name === "setBindGroup") issue(state.name, [index, remade(index, group), ...offsets]);
        else issue(state.name, state.parameters);
      }
      held.clear();
      issue(name, parameters);
    }
  }
}

/** `log` has the commands of a pass of this size. Gives 0 if they cannot be drawn again. Layers stop at 255. */
export async function countLayers(
  device: GPUDevice,
  log: readonly Command[],
  { key, topology }: Pipeline,
  [targetWidth, targetHeight]: readonly [number, number],
): Promise<number> {
  const shrinks = topology.startsWith("triangle");
  const scale = shrinks ? Math.min(LONGEST_SIDE_PX / Math.max(targetWidth, targetHeight), 1) : 1;
  const size = { width: Math.ceil(targetWidth * scale), height: Math.ceil(targetHeight * scale) };
  const bytesPerRow = Math.ceil(size.width / ROW_ALIGNMENT) * ROW_ALIGNMENT;

  device.pushErrorScope("validation");
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const texture = device.createTexture({ label: "layers", size, format: FORMAT, usage });
  const readable = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
  const buffer = device.createBuffer({ label: "layers", size: bytesPerRow * size.height, usage: readable });
  try {
    let invalid: Promise<GPUError | null>;
    try {
      const encoder = device.createCommandEncoder({ label: "layers" });
      const pass = encoder.beginRenderPass({
        colorAttachments: [],
        depthStencilAttachment: {
          view: texture.createView(),
          depthReadOnly: true,
          stencilLoadOp: "clear",
          stencilStoreOp: "store",
        },
      });
      replay(device, issuerOf(pass), log, key, scale);
      pass.end();
      encoder.copyTextureToBuffer({ texture, aspect: "stencil-only" }, { buffer, bytesPerRow }, size);
      device.queue.submit([encoder.finish()]);
    } finally {
      invalid = device.popErrorScope();
    }
    const [error] = await Promise.all([invalid, buffer.mapAsync(GPUMapMode.READ)]);
    const covered = new Uint8Array(buffer.getMappedRange()).filter((layers) => layers > 0);
    return error || covered.length === 0 ? 0 : covered.reduce((sum, layers) => sum + layers, 0) / covered.length;
  } catch {
    return 0;
  } finally {
    texture.destroy();
    buffer.destroy();
  }
}
