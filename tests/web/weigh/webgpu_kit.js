// Runs in the page: a device, and short ways to draw with it.

export const SIZE = 16;

const WGSL = `
@vertex fn vs(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
  return vec4f(f32(i % 3 / 2) * 4 - 1, f32(i % 3 % 2) * 4 - 1, 0, 1);
}
// @fragment fn commented() {}
@fragment fn red() -> @location(0) vec4f { return vec4f(1 / 255.0, 0, 0, 0); }
@fragment fn green() -> @location(0) vec4f { return vec4f(0, 1 / 255.0, 0, 0); }
@fragment fn fs() -> @location(0) vec4f { return vec4f(0, 0, 1 / 255.0, 0); }
@group(0) @binding(0) var picture: texture_2d<f32>;
@fragment fn copy(@builtin(position) at: vec4f) -> @location(0) vec4f { return textureLoad(picture, vec2u(at.xy), 0); }
@compute @workgroup_size(1) fn simulate() {}`;
const ADD = { srcFactor: "one", dstFactor: "one" };

export async function requestDevice(descriptor) {
  return (await navigator.gpu.requestAdapter()).requestDevice(descriptor);
}

/** Each triangle covers the target and adds 1 to its pipeline's channel, so a pixel counts the triangles drawn. */
export function kitFor(device) {
  const module = device.createShaderModule({ code: WGSL });
  const format = "rgba8unorm";
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_SRC;
  const pipeline = (entryPoint, { writeMask, ...more } = {}) =>
    device.createRenderPipeline({
      layout: "auto",
      vertex: { module },
      fragment: { module, entryPoint, targets: [{ format, writeMask, blend: { color: ADD, alpha: ADD } }] },
      ...more,
    });
  const texture = (more) => device.createTexture({ size: [SIZE, SIZE], format, usage, ...more });
  const kit = {
    device,
    format,
    usage,
    pipeline,
    texture,
    target: texture(),
    red: pipeline("red"),
    green: pipeline("green"),
    copy: pipeline("copy"),
    simulate: device.createComputePipeline({ layout: "auto", compute: { module } }),
    attachment: (view = kit.target, more = {}) => ({ view, loadOp: "clear", storeOp: "store", ...more }),
    /** `fill` may be a pipeline to draw one triangle with. */
    pass(encoder, { view, attachment, ...descriptor }, fill = kit.red) {
      const pass = encoder.beginRenderPass({ colorAttachments: [kit.attachment(view, attachment)], ...descriptor });
      if (typeof fill === "function") fill(pass);
      else kit.triangles(pass, fill);
      pass.end();
    },
    triangles(pass, drawn, count = 1) {
      pass.setPipeline(drawn);
      for (let i = 0; i < count; i++) pass.draw(3);
    },
    compute(encoder, descriptor) {
      const pass = encoder.beginComputePass(descriptor);
      pass.setPipeline(kit.simulate);
      pass.dispatchWorkgroups(1);
      pass.end();
    },
    sample: (source) => (pass) => {
      const entries = [{ binding: 0, resource: source.createView() }];
      pass.setBindGroup(0, device.createBindGroup({ layout: kit.copy.getBindGroupLayout(0), entries }));
      kit.triangles(pass, kit.copy);
    },
    encode(record, descriptor) {
      const encoder = device.createCommandEncoder(descriptor);
      record(encoder);
      return encoder.finish();
    },
    submit: (record, descriptor) => device.queue.submit([kit.encode(record, descriptor)]),
    buffer(values, use) {
      const buffer = device.createBuffer({ size: values.byteLength, usage: use | GPUBufferUsage.COPY_DST });
      device.queue.writeBuffer(buffer, 0, values);
      return buffer;
    },
    bundle(fill) {
      const encoder = device.createRenderBundleEncoder({ colorFormats: [format] });
      fill(encoder);
      return encoder.finish();
    },
    canvas() {
      const context = new OffscreenCanvas(SIZE, SIZE).getContext("webgpu");
      context.configure({ device, format, usage });
      return context;
    },
    async read(size, copyInto) {
      const buffer = device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
      kit.submit((encoder) => copyInto(encoder, buffer));
      await buffer.mapAsync(GPUMapMode.READ);
      return buffer.getMappedRange();
    },
    /** How many pixels have each "red,green". */
    async census(source = kit.target) {
      const bytes = await kit.read(256 * SIZE, (encoder, buffer) =>
        encoder.copyTextureToBuffer({ texture: source }, { buffer, bytesPerRow: 256 }, [SIZE, SIZE]),
      );
      const census = {};
      for (let i = 0; i < SIZE * SIZE; i++) {
        const color = new Uint8Array(bytes, 256 * Math.floor(i / SIZE) + 4 * (i % SIZE), 2).join();
        census[color] = (census[color] ?? 0) + 1;
      }
      return census;
    },
  };
  return kit;
}

/** Puts `wrapper(original, object, ...parameters)` in place of a method, as a page may. Returns what undoes that. */
export function patch(owner, name, wrapper) {
  const original = owner[name];
  owner[name] = function (...parameters) {
    return wrapper(original.bind(this), this, ...parameters);
  };
  return () => (owner[name] = original);
}
