// PassProfiler, on readings that the tests dictate. A validation error fails the test that made it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, test } from "node:test";

import { useBrowser } from "../browser/harness.js";

const browser = useBrowser({ webgpu: true });
let page;
let rig;
before(async () => {
  page = await browser.open();
  rig = await page.evaluateHandle(() => import("/weigh-tests/profiler_rig.js"));
});

/** `run` is sent to the page, and given the exports of profiler_rig.js. */
function check(name, run, expected) {
  test(name, async () => assert.deepEqual(await page.evaluate(run, rig), expected));
}

const NOTHING_LOST = { ringFull: 0, failedReads: 0, untimedPasses: 0, rejected: 0 };
const cleared = (clearing, drawing) =>
  `pass "${clearing}" clears a target that "${drawing}" drew and nothing has read: ` +
  "load it instead, or drop the earlier pass";

describe("on WebGPU", () => {
  // It is the first, and so the one that loads the module.
  test("frames that finish before the module has loaded are counted", async () => {
    const requested = Promise.withResolvers();
    await page.route("**/weigh.wasm", requested.resolve);
    const profiler = await page.evaluateHandle(async ({ PassProfiler, kit, stage }) => {
      const profiler = new PassProfiler(kit.device, { maxSampleMs: Infinity });
      for (let i = 0; i < 3; i++) profiler.frame([stage("early")]);
      await kit.census();
      return profiler;
    }, rig);
    const counts = () => profiler.evaluate((it) => it.report().map(({ label, count }) => [label, count]));
    assert.deepEqual(await counts(), []);
    await (await requested.promise).continue();
    await profiler.evaluate((it) => it.flush());
    assert.deepEqual(await counts(), [["early", 3]]);
  });

  check(
    "statistics are by label, for stages that change, and leave out what cannot be right",
    async ({ PassProfiler, framesOf, kit }) => {
      const profiler = new PassProfiler(kit.device, { smoothing: 0.5 });
      const frames = [{ a: 1, b: 4, tiny: 0 }, { b: 2, tiny: 0 }, { a: -1, b: 3 }, { a: 201 }, { a: 3, c: 3.25 }];
      await framesOf(profiler, frames);
      const report = profiler.report().map((pass) => {
        const { label, count, lastMs, averageMs, medianMs, maxMs, belowResolution } = pass;
        return [label, count, lastMs, averageMs, medianMs, maxMs, belowResolution];
      });
      const results = [report, profiler.hottest(), profiler.total().maxMs, profiler.resolutionMs(), profiler.lost()];
      profiler.clear();
      return [...results, profiler.report(), profiler.hottest()];
    },
    [
      [
        ["c", 1, 3.25, 3.25, 3.25, 3.25, false],
        ["b", 3, 3, 3, 3, 4, false],
        ["a", 2, 3, 2, 2, 3, false],
        ["tiny", 2, 0, 0, 0, 0, true],
      ],
      ...["b", 6.25, 0.25, { ...NOTHING_LOST, rejected: 2 }, [], undefined],
    ],
  );

  check(
    "a frame is one resolve and one map, creates nothing, and is drawn untimed when the ring is full",
    async ({ PassProfiler, callsDuring, kit, stage }) => {
      const profiler = new PassProfiler(kit.device, { ringFrames: 2, maxPasses: 2, maxSampleMs: Infinity });
      const more = { colorAttachments: [kit.attachment(kit.target, { loadOp: "load" })] };
      const stages = [stage("a"), stage("off", { enabled: false }), { label: "b", compute() {} }, stage("c", more)];
      const calls = callsDuring(() => {
        for (let i = 0; i < 5; i++) profiler.frame(stages);
      });
      await profiler.flush();
      const counts = profiler.report().map(({ label, count }) => `${label} ${count}`);
      return [calls, counts.sort(), profiler.lost(), await kit.census()];
    },
    [
      { submit: 5, resolveQuerySet: 2, mapAsync: 2 },
      ["a 2", "b 2"],
      { ...NOTHING_LOST, ringFull: 3, untimedPasses: 2 },
      { "2,0": 256 },
    ],
  );

  check(
    "a frame that is abandoned, unresolved or unreadable costs no buffer",
    async ({ PassProfiler, kit, patch, stage }) => {
      const profiler = new PassProfiler(kit.device, { ringFrames: 1, maxSampleMs: Infinity });
      const frame = async (resolves, ends) => {
        profiler.beginFrame();
        kit.submit((encoder) => {
          kit.pass(encoder, { timestampWrites: profiler.timestampWrites("own") });
          profiler.record(encoder, [stage("own")]);
          if (resolves) profiler.resolve(encoder);
        });
        if (ends) profiler.endFrame();
        await profiler.flush();
      };
      await frame(true, false);
      await frame(false, true);
      const undo = patch(GPUBuffer.prototype, "mapAsync", () => Promise.reject(new Error("refused")));
      await frame(true, true);
      undo();
      await frame(true, true);
      return [profiler.report().map(({ label, count }) => [label, count]), profiler.lost()];
    },
    [[["own", 1]], { ...NOTHING_LOST, failedReads: 2 }],
  );

  check(
    "stages run untimed without the feature, and after dispose() with frames in flight",
    async ({ PassProfiler, kit, kitFor, requestDevice, stage }) => {
      const plain = kitFor(await requestDevice());
      const disposed = new PassProfiler(kit.device);
      const hud = disposed.showHud();
      disposed.frame([stage("a")]);
      disposed.dispose();
      const results = [hud.isConnected];
      for (const [profiler, own] of [[new PassProfiler(plain.device), plain], [disposed, kit]]) {
        const render = (pass) => own.triangles(pass, own.green);
        profiler.frame([{ label: "a", colorAttachments: [own.attachment()], render }]);
        await profiler.flush();
        results.push([profiler.supported, profiler.report(), profiler.lost(), await own.census()]);
      }
      return results;
    },
    [false, ...Array(2).fill([false, [], NOTHING_LOST, { "0,1": 256 }])],
  );

  check(
    "clearing what no stage has read is warned of, once",
    async ({ PassProfiler, kit, stage }) => {
      const profiler = new PassProfiler(kit.device);
      const reader = { label: "reader", reads: [kit.target], compute() {} };
      for (let i = 0; i < 2; i++) {
        profiler.frame([stage("a"), reader, stage("b"), { ...reader, enabled: false }, stage("c")]);
      }
      return profiler.warnings();
    },
    [cleared("c", "b")],
  );

  check(
    "bad arguments are refused by name",
    ({ PassProfiler, kit }) =>
      [
        () => new PassProfiler(undefined),
        () => new PassProfiler(kit.device, { maxPasses: 1.5 }),
        () => new PassProfiler(kit.device, { ring: 2 }),
        () => new PassProfiler(kit.device).frame([{ compute() {} }]),
        () => new PassProfiler(kit.device).frame([{ label: "a", render() {} }]),
      ].map((attempt) => {
        try {
          return attempt();
        } catch (error) {
          return error.message.replace("PassProfiler: ", "");
        }
      }),
    [
      "the first argument must be a GPUDevice or a WebGL2RenderingContext",
      "maxPasses is 1.5, and must be a whole number from 1 to 2048",
      '"ring" is no option: use ringFrames, maxPasses, smoothing, maxSampleMs, hottestMargin',
      "stage 0 has no label: give it a string",
      'stage "a" needs either attachments and render(), or compute() alone',
    ],
  );
});

check(
  "on WebGL2 stages are drawn and timed, and disjoint frames are dropped",
  async ({ PassProfiler, patch }) => {
    const gl = new OffscreenCanvas(1, 1).getContext("webgl2");
    const profiler = new PassProfiler(gl, { ringFrames: 2 });
    const pixel = new Uint8Array(4);
    const stages = [
      { label: "a", framebuffer: null, clear: [1, 0, 0, 1] },
      { label: "b", framebuffer: null, clear: [0, 1, 0, 1] },
      { label: "b", render: () => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel) },
    ];
    patch(gl, "getQueryParameter", (get, _, query, name) => (name === gl.QUERY_RESULT ? 2e6 : get(query, name)));
    for (let i = 0; i < 3; i++) profiler.frame(stages);
    await profiler.flush();
    profiler.frame(stages);
    const undo = patch(gl, "getParameter", () => true);
    await profiler.flush();
    undo();
    const report = profiler.report().map(({ label, count, medianMs }) => [label, count, medianMs]);
    const results = [report, profiler.total().lastMs, profiler.lost(), profiler.warnings(), [...pixel]];
    profiler.dispose();
    return [...results, gl.getError()];
  },
  [
    [
      ["b", 2, 4],
      ["a", 2, 2],
    ],
    ...[6, { ...NOTHING_LOST, ringFull: 1, failedReads: 1 }, [cleared("b", "a")], [0, 255, 0, 255], 0],
  ],
);

check(
  "the HUD keeps labels as text, apart from bars that show their shares",
  async ({ PassProfiler, framesOf, kit }) => {
    const profiler = new PassProfiler(kit.device);
    const { shadowRoot } = profiler.showHud();
    await framesOf(profiler, [{ ["long ".repeat(40)]: 120, "<img src=x>": 60, small: 20, none: 0 }]);
    const rows = [...shadowRoot.querySelectorAll(".track")].map((track) => {
      const parts = [track.previousSibling, track, track.firstChild, track.nextSibling, track.parentNode];
      const [label, whole, bar, time, panel] = parts.map((part) => part.getBoundingClientRect());
      const apart = label.right < whole.left && whole.right < time.left && time.right < panel.right;
      const share = Math.round((100 * bar.width) / whole.width);
      return [parts[0].textContent.slice(0, 11), share, parts[3].textContent, apart];
    });
    profiler.dispose();
    return rows;
  },
  [
    ["long long l", 60, "120.00 ms", true],
    ["<img src=x>", 30, "60.00 ms", true],
    ["small", 10, "20.00 ms", true],
    ["none", 0, "< 1 step", true],
  ],
);

test("the manual's samples run, each after those before it", async () => {
  const manual = readFileSync(join(import.meta.dirname, "../../../docs/pass-profiler.md"), "utf8");
  const samples = [...manual.matchAll(/^```js\n(.*?)^```$/gms)].map(([, code]) => code);
  browser.files["/sample.js"] = `${samples.join("")}export { profiler, glProfiler };`;
  const labels = await page.evaluate(async () => {
    document.body.append(document.createElement("canvas"));
    const profilers = Object.values(await import("/sample.js"));
    await Promise.all(profilers.map((profiler) => profiler.flush()));
    // A software driver's first readings may be too long to count.
    return profilers.map((profiler) => profiler.report().length + profiler.lost().rejected > 0);
  });
  assert.deepEqual(labels, [true, true]);
});
