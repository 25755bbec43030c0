// Extra draws for a software driver. Half of what a small draw costs there is handing its pixels to the threads. An
// empty scissor would spare an extra draw that, and the rest would pass for geometry. A speck is a triangle that
// covers one pixel, and writes nothing to it.

import { unobserved } from "./activity.js";
import type { Issue } from "./commands.js";
import type { Attachments } from "./pipelines.js";

const WGSL = `
@vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
  return vec4f(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0, 1);
}
@fragment fn nothing() {}`;

export class Specks {
  readonly #device: GPUDevice;
  readonly #pipelines = new Map<string, GPURenderPipeline>();

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  draw(issue: Issue, attachments: Attachments, count: number): void {
    const key = JSON.stringify(attachments);
    const pipeline = this.#pipelines.get(key) ?? unobserved(() => this.#create(attachments));
    this.#pipelines.set(key, pipeline);
    issue("setPipeline", [pipeline]);
    issue("setViewport", [0, 0, 1, 1, 0, 1]);
    issue("setScissorRect", [0, 0, 1, 1]);
    for (let i = 0; i < count; i++) issue("draw", [3]);
  }

  #create({ colorFormats, depthFormat, samples }: Attachments): GPURenderPipeline {
    const module = this.#device.createShaderModule({ code: WGSL });
    return this.#device.createRenderPipeline({
      layout: "auto",
      vertex: { module },
      fragment: { module, targets: colorFormats.map((format) => (format ? { format, writeMask: 0 } : null)) },
      depthStencil: depthFormat && { format: depthFormat, depthWriteEnabled: false, depthCompare: "always" },
      multisample: { count: samples },
    });
  }
}
