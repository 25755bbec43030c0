// A page's own render pass: a green wall at depth 0.5 covers its first 16 columns.

import { HEIGHT, WIDTH } from "./sample.js";

export const FORMAT = { colorFormat: "rgba8unorm", depthFormat: "depth24plus" };

const WALL = `
  @vertex fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1) * 32.0 / ${WIDTH} - 1, f32(index & 2) - 1, 0.5, 1);
  }
  @fragment fn green() -> @location(0) vec4f { return vec4f(0, 1, 0, 1); }`;
const ROW_BYTES = 512;

let wall;

/** Pixel for pixel, at one depth. */
export function cameraAt(depth) {
  const matrix = [2 / WIDTH, 0, 0, 0, 0, -2 / HEIGHT, 0, 0, 0, 0, 1, 0, -1, 1, depth, 1];
  return { matrix, viewport: { x: 0, y: 0, width: WIDTH, height: HEIGHT } };
}

export function createAttachments(device) {
  const size = [WIDTH, HEIGHT];
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const [color, depths] = Object.values(FORMAT).map((format) => device.createTexture({ size, format, usage }));
  const colorAttachments = [{ view: color.createView(), loadOp: "clear", storeOp: "store" }];
  const depth = { view: depths.createView(), depthClearValue: 1, depthLoadOp: "clear", depthStoreOp: "store" };
  return { color, depths, descriptor: { colorAttachments, depthStencilAttachment: depth } };
}

/** Returns the premultiplied picture, and what prepare() reported. */
export async function drawOverWall(device, slug, content, depth, beforeSubmit) {
  const module = device.createShaderModule({ code: WALL });
  wall ??= await device.createRenderPipelineAsync({
    layout: "auto",
    vertex: { module },
    fragment: { module, targets: [{ format: FORMAT.colorFormat }] },
    primitive: { topology: "triangle-strip" },
    depthStencil: { format: FORMAT.depthFormat, depthWriteEnabled: true, depthCompare: "less" },
  });
  const { color, depths, descriptor } = createAttachments(device);
  const buffer = device.createBuffer({
    size: ROW_BYTES * HEIGHT,
    usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
  });

  const encoder = device.createCommandEncoder();
  const frame = slug.prepare(content, cameraAt(depth), encoder);
  const pass = encoder.beginRenderPass(descriptor);
  pass.setPipeline(wall);
  pass.draw(4);
  slug.draw(pass);
  pass.end();
  encoder.copyTextureToBuffer({ texture: color }, { buffer, bytesPerRow: ROW_BYTES }, [WIDTH, HEIGHT]);
  beforeSubmit?.();
  device.queue.submit([encoder.finish()]);

  await buffer.mapAsync(GPUMapMode.READ);
  const data = new Uint8Array(buffer.getMappedRange()).slice();
  for (const made of [color, depths, buffer]) made.destroy();
  return { frame, picture: { width: ROW_BYTES / 4, data } };
}
