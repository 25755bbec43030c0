// The WebGPU half of the probe. All tests share a page and a device; a validation error fails the one that made it.

import assert from "node:assert/strict";
import { join } from "node:path";
import { before, describe, test } from "node:test";

import { html, useBrowser } from "../browser/harness.js";

const browser = useBrowser({ webgpu: true });
let page;
let rig;
before(async () => {
  page = await browser.open();
  rig = await page.evaluateHandle(() => import("/weigh-tests/webgpu_rig.js"));
});

/** `run` is sent to the page, and given the exports of webgpu_rig.js. */
function check(name, run, expected) {
  test(name, async () => assert.deepEqual(await page.evaluate(run, rig), expected));
}

describe("a survey", () => {
  check(
    "lists the passes that draw or dispatch, in the order of their submission",
    async ({ kit, survey }) => {
      const { labels, elements, hasTimers, run } = await survey(() => {
        const last = kit.encode((encoder) => kit.pass(encoder, { label: "last", attachment: { loadOp: "load" } }));
        kit.encode((encoder) => kit.pass(encoder, { label: "never submitted" }));
        kit.submit((encoder) => {
          kit.pass(encoder, { label: "only clears" }, () => {});
          kit.compute(encoder, { label: "physics" });
        });
        const scene = kit.encode((encoder) =>
          kit.pass(encoder, { label: "scene" }, (pass) => {
            kit.triangles(pass, kit.red, 2);
            kit.triangles(pass, kit.green);
            kit.triangles(pass, kit.red);
          }),
        );
        kit.device.queue.submit(new Set([scene, last]).values());
      });
      const { indices, stamps } = await run({}, ["passes", "whole", "off"]);
      const ticks = stamps.flat().flatMap((each) => [each.begin_ticks, each.end_ticks]);
      const inOrder = ticks[0] === 0 && ticks.every((each, i) => each >= (ticks[i - 1] ?? 0));
      return [labels, elements.map(({ label, pass, draws }) => [label, pass, draws]), hasTimers, indices, inOrder];
    },
    [
      ["physics", "scene", "last"],
      [
        ["simulate", 0, 1],
        ["red", 1, 3],
        ["green", 1, 1],
        ["red", 2, 1],
      ],
      true,
      [[0, 1, 2], [0], []],
      true,
    ],
  );

  check(
    "names a pass by the first label that tells something, or else by its target",
    async ({ kit, survey }) => {
      const plain = kit.pipeline("fs");
      const material = kit.pipeline("fs", { label: "renderPipeline_MeshBasicMaterial_17" });
      const [shadows, canvas] = [kit.texture({ label: "shadow map" }), kit.canvas()];
      const { labels } = await survey((number) => {
        kit.submit((encoder) => {
          kit.pass(encoder, { label: `glow ${number}` });
          kit.pass(encoder, { label: "blur 2" });
          kit.pass(encoder, { label: "pass 2" }, kit.green);
          encoder.pushDebugGroup("terrain");
          kit.pass(encoder, {});
          encoder.popDebugGroup();
          kit.pass(encoder, { label: "render-pass-3" }, kit.green);
          kit.pass(encoder, { view: shadows }, plain);
          kit.pass(encoder, { view: canvas.getCurrentTexture() }, plain);
          kit.pass(encoder, {}, plain);
        });
        kit.submit((encoder) => kit.pass(encoder, {}), { label: "water" });
        kit.submit((encoder) => kit.pass(encoder, {}, material), { label: "renderContext_0" });
      });
      return labels.map((label) => label.replace(/ in \S+$/, ""));
    },
    [
      ...["glow", "blur 2", "pass 2", "terrain", "green", "pass to shadow map", "pass to the canvas"],
      ...["pass to 16x16 rgba8unorm", "water", "MeshBasicMaterial"],
    ],
  );

  check(
    "gives an element the WGSL at its entry point",
    async ({ kit, survey }) => {
      const { elements } = await survey(() => kit.submit((encoder) => kit.pass(encoder, {}, kit.green)));
      const { line, first_line, lines } = elements[0].source;
      return lines[line - first_line].slice(0, 20);
    },
    "@fragment fn green()",
  );

  check(
    "counts the layers of the elements that a density would thin, and writes to nothing of the page's",
    async ({ kit, survey }) => {
      const { device, format } = kit;
      const module = device.createShaderModule({
        code: `@group(0) @binding(0) var<uniform> columns: f32;
          @group(0) @binding(1) var<storage, read_write> shaded: atomic<u32>;
          @vertex fn strip(@location(0) corner: vec2f, @builtin(instance_index) i: u32) -> @builtin(position) vec4f {
            return vec4f((corner.x + f32(i)) / columns * 2 - 1, corner.y, 0, 1);
          }
          @fragment fn plain() -> @location(0) vec4f { return vec4f(); }
          @fragment fn counting() -> @location(0) vec4f { atomicAdd(&shaded, 1); return vec4f(); }`,
      });
      const buffers = [{ arrayStride: 8, attributes: [{ format: "float32x2", offset: 0, shaderLocation: 0 }] }];
      const corners = kit.buffer(Float32Array.of(0, -1, 1, -1, 0, 1, 1, 1), GPUBufferUsage.VERTEX);
      const columns = kit.buffer(Float32Array.of(8), GPUBufferUsage.UNIFORM);
      const shaded = kit.buffer(Uint32Array.of(0), GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC);
      const indirect = kit.buffer(Uint32Array.of(3, 9, 0, 0), GPUBufferUsage.INDIRECT);
      const mesh = (entryPoint, resources) => {
        const pipeline = device.createRenderPipeline({
          layout: "auto",
          vertex: { module, buffers },
          fragment: { module, entryPoint, targets: [{ format }] },
          primitive: { topology: "triangle-strip" },
        });
        const entries = resources.map((buffer, binding) => ({ binding, resource: { buffer } }));
        const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
        return (pass) => {
          pass.setBindGroup(0, group);
          pass.setVertexBuffer(0, corners);
          pass.setPipeline(pipeline);
          pass.draw(4, 8);
        };
      };
      const [plain, counting] = [mesh("plain", [columns]), mesh("counting", [columns, shaded])];
      const explicit = kit.pipeline("fs", { layout: device.createPipelineLayout({ bindGroupLayouts: [] }) });
      const bundle = kit.bundle((encoder) => kit.triangles(encoder, kit.green, 12));
      const { elements } = await survey(() =>
        kit.submit((encoder) => {
          kit.pass(encoder, {}, (pass) => {
            plain(pass);
            counting(pass);
            kit.triangles(pass, kit.red, 7);
            pass.executeBundles([bundle]);
            kit.triangles(pass, explicit, 10);
            pass.setScissorRect(0, 0, 8, 16);
            kit.triangles(pass, explicit, 10);
          });
          kit.pass(encoder, {}, (pass) => {
            pass.setPipeline(kit.green);
            pass.drawIndirect(indirect, 0);
          });
        }),
      );
      const [count] = new Uint32Array(await kit.read(4, (encoder, to) => encoder.copyBufferToBuffer(shaded, to)));
      return [elements.map((element) => element.layers_per_pixel), count];
    },
    [[1, 0, 0, 12, 15, 9], 4 * 256],
  );

  check(
    "follows a pass that only some frames have",
    async ({ kit, survey }) => {
      const shadows = kit.texture();
      const { labels, run } = await survey((number) =>
        kit.submit((encoder) => {
          if (number % 2) kit.pass(encoder, { view: shadows }, kit.green);
          kit.pass(encoder, {});
        }),
      );
      return [labels, (await run({}, ["passes", "passes", "whole", "whole"])).indices];
    },
    [
      ["green", "red"],
      [[0, 1], [1], [0], [0]],
    ],
  );

  check(
    "takes a pass that is recorded a frame ahead for that of the frame which submits it",
    async ({ kit, survey }) => {
      let next = [];
      const { labels, run } = await survey(() => {
        kit.device.queue.submit(next);
        next = [kit.encode((encoder) => kit.pass(encoder, { label: "ahead" }))];
      });
      return [labels, (await run({ passes_off: [0] }, ["passes"])).indices, await kit.census()];
    },
    [["ahead"], [[]], { "0,0": 256 }],
  );

  check(
    "counts the page's work, and none of the probe's",
    async ({ kit, survey }) => {
      const { device } = kit;
      const bundle = kit.bundle((encoder) => kit.triangles(encoder, kit.red, 5));
      const { run } = await survey(() => {
        const buffer = device.createBuffer({ size: 64, usage: GPUBufferUsage.COPY_DST });
        device.queue.writeBuffer(buffer, 0, new Float32Array(8), 2);
        device.queue.writeBuffer(buffer, 0, new ArrayBuffer(64), 0, 8);
        const texture = kit.texture({ usage: kit.usage | GPUTextureUsage.COPY_DST });
        device.queue.writeTexture({ texture }, new Uint8Array(4096), { bytesPerRow: 16 }, [4, 2]);
        kit.submit((encoder) => {
          kit.pass(encoder, {}, kit.sample(texture));
          kit.pass(encoder, {}, (pass) => pass.executeBundles([bundle, bundle]));
          kit.pass(encoder, {}, kit.pipeline("red"));
          kit.compute(encoder);
        });
      });
      const { counters, indices } = await run({ draw_factor: 2 }, ["passes"]);
      return { ...counters, indices };
    },
    {
      ...{ submits: 1, buffer_creates: 1, texture_creates: 1, bind_group_creates: 1, pipeline_creates: 1 },
      ...{ other_creates: 1, buffer_writes: 2, buffer_write_bytes: 32, texture_write_bytes: 32 },
      ...{ draw_calls: 12, dispatches: 1, pipeline_switches: 5, indices: [[0, 1, 2, 3]] },
    },
  );
});

describe("a trial", () => {
  check(
    "changes no pixel by timing or by extra draws, and none after it",
    async ({ hardware: kit, survey }) => {
      const samples = kit.texture({ sampleCount: 4, usage: GPUTextureUsage.RENDER_ATTACHMENT });
      const multisampled = kit.pipeline("red", { multisample: { count: 4 } });
      const colorAttachments = [kit.attachment(samples, { resolveTarget: kit.target })];
      const descriptor = { colorAttachments, maxDrawCount: 2 };
      const { run } = await survey(() =>
        kit.submit((encoder) => {
          const pass = encoder.beginRenderPass(Object.create(Object.freeze(descriptor)));
          kit.triangles(pass, multisampled);
          pass.setScissorRect(0, 0, 8, 8);
          pass.draw(6);
          pass.end();
        }),
      );
      const pictures = [await kit.census()];
      await run({ scale: 0.5, passes_off: [0] });
      for (const kind of ["passes", "whole"]) pictures.push(await run({}, [kind]).then(() => kit.census()));
      const { issued } = await run({ draw_factor: 2 });
      return [...pictures, await kit.census(), issued.join()];
    },
    [...Array(4).fill({ "1,0": 192, "3,0": 64 }), "setPipeline,draw 3,draw 6,setPipeline,draw 3,draw 3"],
  );

  check(
    "makes its extra draws reach a pixel on a software driver, and still changes none",
    async ({ kit, survey }) => {
      const bundle = kit.bundle((encoder) => kit.triangles(encoder, kit.green, 2));
      const format = "depth24plus-stencil8";
      const depthStencil = { format, depthWriteEnabled: false, depthCompare: "less" };
      const tested = kit.pipeline("red", { fragment: undefined, depthStencil });
      const view = kit.texture({ format, usage: GPUTextureUsage.RENDER_ATTACHMENT });
      const depthStencilAttachment = { view, depthReadOnly: true, stencilReadOnly: true };
      const { run } = await survey(() =>
        kit.submit((encoder) => {
          kit.pass(encoder, { colorAttachments: [], depthStencilAttachment }, tested);
          kit.pass(encoder, {}, (pass) => {
            pass.executeBundles([bundle]);
            kit.triangles(pass, kit.red);
          });
        }),
      );
      const { issued } = await run({ draw_factor: 3 });
      return [issued.filter((command) => command === "draw 3").length, await kit.census()];
    },
    // The page's two that are not in a bundle, and two more for each of all four.
    [10, { "1,2": 256 }],
  );

  check(
    "shrinks viewports and scissors, and cuts scissors to its window",
    async ({ kit, survey }) => {
      const { run } = await survey(() =>
        kit.submit((encoder) =>
          kit.pass(encoder, {}, (pass) => {
            pass.setScissorRect(0, 0, 16, 8);
            kit.triangles(pass, kit.red);
            pass.setScissorRect(0, 0, 16, 16);
            pass.setViewport(8, 8, 8, 8, 0, 1);
            kit.triangles(pass, kit.green);
          }),
        ),
      );
      const window = { left: 0.75, top: 0.25, right: 1, bottom: 1 };
      return [await run({ scale: 0.5 }).then(() => kit.census()), await run({ window }).then(() => kit.census())];
    },
    [
      { "1,0": 32, "0,1": 16, "0,0": 208 },
      { "1,0": 16, "0,1": 32, "0,0": 208 },
    ],
  );

  check(
    "thins instances, primitives or draws, whether direct, indirect or in bundles",
    async ({ hardware: kit, survey }) => {
      const indices = kit.buffer(Uint32Array.from(Array(120).keys()), GPUBufferUsage.INDEX);
      const indirect = kit.buffer(Uint32Array.of(120, 1, 0, 0, 0, 3, 40, 0, 0), GPUBufferUsage.INDIRECT);
      const ways = [
        (pass) => pass.draw(3, 40),
        (pass) => pass.draw(120),
        (pass) => pass.drawIndexed(120),
        (pass) => kit.triangles(pass, kit.red, 40),
        (pass) => pass.drawIndexedIndirect(indirect, 0),
        (pass) => pass.drawIndirect(indirect, 20),
      ].map((draw) => (pass) => {
        kit.triangles(pass, kit.green, 7);
        pass.setPipeline(kit.red);
        pass.setIndexBuffer(indices, "uint32");
        draw(pass);
      });
      const executing = (bundles) => (pass) => pass.executeBundles(bundles);
      const [backdrop, single] = [[kit.green, 7], [kit.red]].map((what) =>
        kit.bundle((encoder) => kit.triangles(encoder, ...what)),
      );
      const fills = [...ways, ...ways.map((way) => executing([kit.bundle(way)]))];
      const colors = [];
      for (const fill of [...fills, executing([backdrop, ...Array(40).fill(single)])]) {
        const { run } = await survey(() => kit.submit((encoder) => kit.pass(encoder, {}, fill)));
        const after = (changes) => run(changes).then(async () => Object.keys(await kit.census()));
        const trials = [{ density: 0.25 }, { draw_factor: 2 }, { elements_off: [1] }, { passes_off: [0] }];
        const seen = [];
        for (const changes of trials) seen.push(await after(changes));
        colors.push(seen.join(" "));
      }
      return [...colors, indirect.usage & GPUBufferUsage.COPY_SRC];
    },
    [...Array(13).fill("10,7 40,7 0,7 0,0"), 0],
  );

  check(
    "leaves out the state that only served what is switched off, and keeps what later draws inherit",
    async ({ kit, survey }) => {
      const source = kit.texture();
      kit.submit((encoder) => kit.pass(encoder, { view: source }, kit.green));
      const layout = kit.device.createBindGroupLayout({
        entries: [{ binding: 0, visibility: GPUShaderStage.FRAGMENT, texture: {} }],
      });
      const shared = { layout: kit.device.createPipelineLayout({ bindGroupLayouts: [layout] }) };
      const [red, copy] = [kit.pipeline("red", shared), kit.pipeline("copy", shared)];
      const group = kit.device.createBindGroup({ layout, entries: [{ binding: 0, resource: source }] });
      const { run } = await survey(() =>
        kit.submit((encoder) =>
          kit.pass(encoder, { attachment: { clearValue: [1, 0, 0, 0] } }, (pass) => {
            for (let i = 0; i < 3; i++) {
              pass.setBindGroup(0, group, new Uint32Array(4), 2, 0);
              kit.triangles(pass, red);
            }
            kit.triangles(pass, copy);
          }),
        ),
      );
      const after = async (changes) => [(await run(changes)).issued.toSorted(), await kit.census()];
      return [await after({ elements_off: [0] }), await after({ passes_off: [0] })];
    },
    [
      [["draw 3", "setBindGroup", "setPipeline"], { "255,1": 256 }],
      [[], { "255,0": 256 }],
    ],
  );

  check(
    "has drawn every frame by the end of its read, though they share a canvas's texture",
    async ({ api, kit, survey }) => {
      const canvas = kit.canvas();
      let unfinished = 0;
      let picture;
      const { run, canvas: surveyed } = await survey(() => {
        const view = canvas.getCurrentTexture();
        kit.submit((encoder) => kit.pass(encoder, { view, attachment: { loadOp: "load" } }));
        unfinished++;
        kit.device.queue.onSubmittedWorkDone().then(() => unfinished--);
      });
      canvas.configure(canvas.getConfiguration());
      const running = run({}, Array(40).fill("off"));
      picture = kit.census(canvas.getCurrentTexture());
      await running;
      return [unfinished, await picture, surveyed === canvas.canvas, api.loss];
    },
    [0, { "41,0": 256 }, true, undefined],
  );
});

describe("timers", () => {
  check(
    "are hidden from a page that did not ask for them, and leave a page's own alone",
    async ({ kit, kitFor, requestDevice, survey }) => {
      const own = kitFor(await requestDevice({ requiredFeatures: new Set(["timestamp-query"]) }));
      const querySet = own.device.createQuerySet({ type: "timestamp", count: 2 });
      const usage = GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC;
      const resolved = own.device.createBuffer({ size: 16, usage });
      const timestampWrites = { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 };
      const { labels, run } = await survey(() => {
        own.submit((encoder) => {
          own.compute(encoder, { label: "own", timestampWrites });
          encoder.resolveQuerySet(querySet, 0, 2, resolved, 0);
        });
        kit.submit((encoder) => kit.compute(encoder, { label: "other device" }));
      });
      const pageTime = async () =>
        new BigUint64Array(await own.read(16, (encoder, to) => encoder.copyBufferToBuffer(resolved, to)))[0];
      const earlier = await pageTime();
      const { indices, stamps } = await run({}, ["passes", "whole"]);
      const features = [kit, own].map(({ device }) => device.features.has("timestamp-query"));
      const written = stamps.flat().every((each) => each.end_ticks >= each.begin_ticks && each.begin_ticks > -1e10);
      return [labels, indices.map((each) => each.toSorted()), written, (await pageTime()) > earlier, features];
    },
    [["own", "other device"], [[0, 1], [0]], true, true, [false, true]],
  );

  check(
    "are reached through a page's wrappers: one pair a pass or a frame, one resolve, one map, and all 64 bits",
    async ({ kit, patch, survey }) => {
      const seen = [];
      const undo = [
        patch(GPUCommandEncoder.prototype, "beginRenderPass", (original, _, descriptor) => {
          const { beginningOfPassWriteIndex: begin = "", endOfPassWriteIndex: end = "" } =
            descriptor.timestampWrites ?? {};
          seen.push(`${begin}-${end}`);
          return original({ ...descriptor });
        }),
        patch(GPUCommandEncoder.prototype, "resolveQuerySet", (original, _, ...parameters) => {
          seen.push(`resolve ${parameters[2]}`);
          return original(...parameters);
        }),
        patch(GPUBuffer.prototype, "getMappedRange", (original, _, ...parameters) => {
          seen.push("map");
          return new BigUint64Array(original(...parameters)).map((_, i) => 2n ** 63n + BigInt(i * i)).buffer;
        }),
      ];
      const { run } = await survey(() => {
        for (const label of ["a", "b", "c"]) kit.submit((encoder) => kit.pass(encoder, { label }));
      });
      const results = [];
      for (const kind of ["passes", "whole"]) {
        seen.length = 0;
        const [stamps] = (await run({}, [kind])).stamps;
        results.push(seen.slice(3).join(), stamps.flatMap((each) => [each.begin_ticks, each.end_ticks]).join());
      }
      for (const each of undo) each();
      return results;
    },
    ["0-1,2-3,4-5,resolve 6,map", "0,1,4,9,16,25", "0-,-,-1,resolve 2,map", "0,1"],
  );

  check(
    "may be missing or fail, and the passes are still listed",
    async ({ kitFor, patch, requestDevice, survey }) => {
      const removals = [
        [GPUSupportedFeatures, "has", (has, _, name) => name !== "timestamp-query" && has(name)],
        [GPUAdapter, "requestDevice", (request) => Promise.resolve().then(() => request({ requiredFeatures: [] }))],
        [GPUAdapter, "requestDevice", (ask, _, given) => (given.requiredFeatures[0] ? Promise.reject() : ask())],
        [GPUDevice, "createQuerySet", () => JSON.parse("")],
        [GPUBuffer, "getMappedRange", () => JSON.parse("")],
      ];
      const results = [];
      for (const [{ prototype }, name, wrapper] of removals) {
        const undo = patch(prototype, name, wrapper);
        const kit = kitFor(await requestDevice());
        const { labels, hasTimers, run } = await survey(() => kit.submit((encoder) => kit.compute(encoder)));
        results.push([labels, hasTimers, (await run({}, ["passes", "whole"])).indices.flat()]);
        undo();
      }
      return results;
    },
    [false, false, false, false, true].map((hasTimers) => [["simulate"], hasTimers, []]),
  );

  check(
    "a device that is gone is reported",
    async ({ api, kitFor, requestDevice, survey }) => {
      const kit = kitFor(await requestDevice());
      const { run } = await survey(() => kit.submit((encoder) => kit.compute(encoder)));
      kit.device.destroy();
      await kit.device.lost;
      return [(await run({}, ["passes"])).indices, api.loss];
    },
    [[[]], "the page destroyed its WebGPU device while it was being measured"],
  );
});

check(
  "a target that is cleared before anything has read it is warned of, and no other",
  async ({ kit, survey }) => {
    const [other, mips, canvas] = [kit.texture(), kit.texture({ mipLevelCount: 2 }), kit.canvas()];
    const copied = kit.texture({ usage: GPUTextureUsage.COPY_DST });
    const samples = kit.texture({ sampleCount: 4, usage: GPUTextureUsage.RENDER_ATTACHMENT });
    const multisampled = kit.pipeline("red", { multisample: { count: 4 } });
    const masked = kit.pipeline("red", { writeMask: 0 });
    const sampling = kit.bundle(kit.sample(kit.target));
    const draw = (label, more, fill) => kit.submit((encoder) => kit.pass(encoder, { label, ...more }, fill));
    const resolve = (label) => draw(label, { view: samples, attachment: { resolveTarget: kit.target } }, multisampled);
    const show = (label) => draw(label, { view: canvas.getCurrentTexture().createView() });
    const copy = (encoder) => encoder.copyTextureToTexture({ texture: kit.target }, { texture: copied }, [1, 1]);
    const sample = (fill = kit.sample(kit.target)) => draw("reader", { view: other }, fill);
    const snap = () => new OffscreenCanvas(1, 1).getContext("2d").drawImage(canvas.canvas, 0, 0);
    const level = (baseMipLevel) => ({ view: mips.createView({ baseMipLevel, mipLevelCount: 1 }) });
    const cases = {
      cleared: () => [draw("first"), draw("second")],
      canvas: () => [show("first"), show("second")],
      resolved: () => [resolve("first"), resolve("second")],
      once: () => draw("first"),
      loaded: () => [draw("first"), draw("second", { attachment: { loadOp: "load" } })],
      sampled: () => [draw("first"), sample(), draw("second")],
      sampledInBundle: () => [draw("first"), sample((pass) => pass.executeBundles([sampling])), draw("second")],
      resolvedAndSampled: () => [resolve("first"), sample(), resolve("second")],
      copied: () => [draw("first"), kit.submit(copy), draw("second")],
      canvasCopied: () => [show("first"), snap(), show("second")],
      otherLevel: () => [draw("first", level(0)), draw("second", level(1))],
      masked: () => [draw("first", {}, masked), draw("second")],
      onlyCleared: () => [draw("first", {}, () => {}), draw("second")],
    };
    const warned = {};
    for (const [name, frame] of Object.entries(cases)) {
      const { warnings } = await survey(frame);
      if (warnings.length > 0) warned[name] = warnings;
    }
    return warned;
  },
  Object.fromEntries(
    ["cleared", "canvas", "resolved"].map((name) => [
      name,
      [
        'pass "second" clears a target that "first" drew and nothing has read: ' +
          "load it instead, or drop the earlier pass",
      ],
    ]),
  ),
);

test("the injected script weighs a page that awaits the GPU in each frame, and leaves its pixels alone", async () => {
  browser.files["/awaiting.html"] = html(`<script type="module">
    import { kitFor, requestDevice } from "/weigh-tests/webgpu_kit.js";
    const kit = (window.kit = kitFor(await requestDevice()));
    for (;;) {
      kit.submit((encoder) => kit.pass(encoder, { label: "scene" }, (pass) => kit.triangles(pass, kit.red, 9)));
      await kit.device.queue.onSubmittedWorkDone();
      await new Promise(requestAnimationFrame);
    }</script>`);
  const path = join(import.meta.dirname, "../../../build/web/weigh/dist/probe.js");
  const probed = await browser.open("/awaiting.html", { before: { path } });
  const results = await probed.evaluate(async () => {
    const probe = globalThis.__druseWeigh;
    const { passes, elements } = await probe.survey();
    const { frames } = await probe.run({ frames: [{ kind: "passes" }, { kind: "whole" }, {}] });
    const work = frames.map(({ stamps, counters }) => [stamps.length, counters.draw_calls]);
    const file = new URL(passes[0].source.file).pathname;
    return [passes[0].label, file, elements[0].layers_per_pixel, work.join(" "), await window.kit.census()];
  });
  assert.deepEqual(results, ["scene", "/weigh-tests/webgpu_kit.js", 9, "1,9 1,9 0,9", { "9,0": 256 }]);
});
