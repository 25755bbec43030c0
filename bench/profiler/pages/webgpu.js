// The frame of plants.js in plain WebGPU. `?draws=bundle` or `?draws=indirect` issues the sprites in that way.

import "./webgpu_timers.js";
import { canvas, cells, draws, layers, octaves, spriteSize, triangles } from "./plants.js";

const way = new URLSearchParams(location.search).get("draws");
const device = await (await navigator.gpu.requestAdapter()).requestDevice();
const format = navigator.gpu.getPreferredCanvasFormat();
const context = canvas.getContext("webgpu");
context.configure({ device, format });

const module = device.createShaderModule({
  code: `
struct Corner { @builtin(position) position: vec4f, @location(0) uv: vec2f }
@vertex fn cover(@builtin(vertex_index) vertex: u32) -> Corner {
  let uv = vec2f(f32(vertex & 1), f32(vertex >> 1)) * 2;
  return Corner(vec4f(uv * 2 - 1, 0, 1), uv);
}
@vertex fn grid(@builtin(vertex_index) vertex: u32) -> Corner {
  const cells = ${Math.max(cells, 1)};
  let corner = vertex % 6 - select(0u, 2u, vertex % 6 > 2);
  let uv = vec2f(vec2u(vertex / 6 % cells + (corner & 1), vertex / 6 / cells + (corner >> 1))) / cells;
  return Corner(vec4f(uv * 2 - 1, 0, 1), uv);
}
@fragment fn ground(in: Corner) -> @location(0) vec4f {
  var p = in.uv * 6;
  for (var i = 0; i < ${octaves}; i++) { p += 0.1 * sin(p.yx * 1.7 + f32(i)); }
  return vec4f(0.3 + 0.2 * sin(p), 0.4, 1);
}

@group(0) @binding(0) var<uniform> first: f32;
@vertex fn scatter(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Corner {
  let item = first + f32(vertex / 3 + instance);
  let uv = vec2f(f32(vertex % 3 == 1), f32(vertex % 3 == 2));
  return Corner(vec4f(fract(item * vec2f(0.7549, 0.5698)) * 1.8 - 0.9 + (uv - 0.33) * ${spriteSize}, 0, 1), uv);
}
@fragment fn sprites(in: Corner) -> @location(0) vec4f { return vec4f(in.uv, 1, 1) * 0.3; }

@group(0) @binding(0) var below: texture_2d<f32>;
@group(0) @binding(1) var above: texture_2d<f32>;
@fragment fn compose(in: Corner) -> @location(0) vec4f {
  let top = textureLoad(above, vec2u(in.position.xy), 0);
  return top + (1 - top.a) * textureLoad(below, vec2u(in.position.xy), 0);
}`,
});

function pipeline(vertex, fragment, blend) {
  return device.createRenderPipeline({
    layout: "auto",
    vertex: { module, entryPoint: vertex },
    fragment: { module, entryPoint: fragment, targets: [{ format, blend }] },
  });
}

function buffer(usage, values) {
  const made = device.createBuffer({ size: values.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(made, 0, values);
  return made;
}

function bindGroup(user, ...resources) {
  const entries = resources.map((resource, binding) => ({ binding, resource }));
  return device.createBindGroup({ layout: user.getBindGroupLayout(0), entries });
}

const OVER = { srcFactor: "one", dstFactor: "one-minus-src-alpha" };
const ground = pipeline(cells > 0 ? "grid" : "cover", "ground");
const sprites = pipeline("scatter", "sprites", { color: OVER, alpha: OVER });
const compose = pipeline("cover", "compose");

const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING;
const target = () => device.createTexture({ size: [canvas.width, canvas.height], format, usage }).createView();
const [below, above] = [target(), target()];
const pictures = bindGroup(compose, below, above);
const uniforms = Array.from({ length: draws || 1 }, (_, first) =>
  bindGroup(sprites, { buffer: buffer(GPUBufferUsage.UNIFORM, Float32Array.of(first)) }),
);
const counts = layers + draws > 0 ? [3, layers || 1] : [3 * (triangles || 6), 1];
const indirect = buffer(GPUBufferUsage.INDIRECT, Uint32Array.of(...counts, 0, 0));

function drawSprites(pass) {
  pass.setPipeline(sprites);
  for (const group of uniforms) {
    pass.setBindGroup(0, group);
    if (way === "indirect") pass.drawIndirect(indirect, 0);
    else pass.draw(counts[0], counts[1]);
  }
}

const bundler = device.createRenderBundleEncoder({ colorFormats: [format] });
drawSprites(bundler);
const bundle = bundler.finish();

function frame() {
  const encoder = device.createCommandEncoder();
  const begin = (label, view) =>
    encoder.beginRenderPass({ label, colorAttachments: [{ view, loadOp: "clear", storeOp: "store" }] });

  let pass = begin("ground", below);
  pass.setPipeline(ground);
  pass.draw(6 * cells * cells || 3);
  pass.end();

  pass = begin("sprites", above);
  if (way === "bundle") pass.executeBundles([bundle]);
  else drawSprites(pass);
  pass.end();

  pass = begin("compose", context.getCurrentTexture().createView());
  pass.setPipeline(compose);
  pass.setBindGroup(0, pictures);
  pass.draw(3);
  pass.end();

  device.queue.submit([encoder.finish()]);
  requestAnimationFrame(frame);
}
requestAnimationFrame(frame);
