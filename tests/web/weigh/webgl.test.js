// The probe on WebGL: its passes, names, timers, trials and warnings.
/* global animate, draw, gl, probe, program, reds, target */

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { labels, useWebGlPages } from "./webgl_page.js";

const open = useWebGlPages();
const stampIndices = ({ frames }) => frames.map(({ stamps }) => stamps.map(({ index }) => index));
/** The reds of an 8 x 8 target, by x and by y from the bottom. */
const picture = (red) => Array.from({ length: 64 }, (_, i) => red(i % 8, Math.floor(i / 8)));

describe("WebGL", { concurrency: true }, () => {
  test("a pass is a run of draws into one framebuffer, named as well as the page allows", async (context) => {
    const page = await open(context, () => {
      const [sky, trees, plain] = [program("sky"), program("trees"), program("")];
      const tinted = program("", "tint", "uniform vec4 tint;");
      const [scene, small, marked] = [target(), target(4), Object.assign(target(), { label: "marked" })];
      const drawGlow = () => draw(plain, small);
      animate(() => {
        for (const shader of [sky, trees, sky]) draw(shader, scene);
        drawGlow();
        draw(plain, marked);
        draw(tinted, small);
        gl.bindFramebuffer(gl.FRAMEBUFFER, marked);
        gl.deleteBuffer(gl.createBuffer());
        gl.bufferSubData(gl.ARRAY_BUFFER, 24, new Float32Array(8), 2);
        gl.bindTexture(gl.TEXTURE_2D, scene.texture);
        gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, gl.RGBA, gl.UNSIGNED_BYTE, new ImageData(2, 3));
        draw(program("made anew"));
      });
    });
    const survey = await page.survey();
    assert.deepEqual(labels(survey.passes), ["sky, trees", "drawGlow", "marked", "texture 4x4 (tint)", "made anew"]);
    const ofScene = survey.elements.filter(({ pass }) => pass === 0);
    assert.deepEqual(ofScene.map(({ label, draws }) => `${label} ${draws}`), ["sky 2", "trees 1"]);
    assert.match(survey.passes[0].source.file, /\/page\d+\.html$/);
    // One helper makes all the draws, so it is its callers that tell the passes apart.
    assert.notEqual(survey.passes[0].source.line, survey.passes.at(-1).source.line);
    const { line, first_line, lines } = survey.elements[0].source;
    assert.match(lines[line - first_line], /^void main/);
    assert.deepEqual([survey.width_px, survey.height_px, survey.warnings, survey.notes], [8, 8, [], []]);

    const [{ counters }] = (await page.run({ frames: [{ kind: "passes" }] })).frames;
    assert.deepEqual(Object.fromEntries(Object.entries(counters).filter(([, count]) => count > 0)), {
      buffer_creates: 1,
      pipeline_creates: 1,
      buffer_writes: 1,
      buffer_write_bytes: 24,
      texture_write_bytes: 24,
      draw_calls: 7,
      pipeline_switches: 6,
    });
  });

  test("timers are the page's own, never nest, and are dropped when disjoint", async (context) => {
    const page = await open(context, () => {
      const [first, second, scene] = [program("first"), program("second"), target()];
      const { TIME_ELAPSED_EXT } = gl.getExtension("EXT_disjoint_timer_query_webgl2");
      const query = gl.createQuery();
      window.faults = 0;
      animate(() => {
        draw(first, scene, { clear: true });
        if (gl.getQuery(TIME_ELAPSED_EXT, gl.CURRENT_QUERY) !== null) window.faults++;
        gl.beginQuery(TIME_ELAPSED_EXT, query);
        draw(second, scene);
        draw(first);
        if (gl.getQuery(TIME_ELAPSED_EXT, gl.CURRENT_QUERY) !== query) window.faults++;
        gl.endQuery(TIME_ELAPSED_EXT);
        window.faults += gl.getError();
      });
      window.patch = (name, parameter, value) => {
        const original = WebGL2RenderingContext.prototype[name];
        WebGL2RenderingContext.prototype[name] = function (...parameters) {
          return parameters.at(-1) === parameter ? value : original.apply(this, parameters);
        };
      };
    });
    assert.equal((await page.survey()).has_timers, true);
    const frames = [{ kind: "passes" }, { kind: "element", element: 2 }, { kind: "whole" }, { kind: "off" }];
    assert.deepEqual(stampIndices(await page.run({ frames })), [[0, 1], [0], [0], []]);
    assert.equal(await page.evaluate(() => window.faults), 0);

    await page.evaluate(() => window.patch("getQueryParameter", gl.QUERY_RESULT, 7));
    assert.deepEqual((await page.run({ frames })).frames[1].stamps, [{ index: 0, begin_ticks: 0, end_ticks: 7 }]);
    await page.evaluate(() => window.patch("getParameter", 0x8fbb, true));
    assert.deepEqual(stampIndices(await page.run({ frames })), [[], [], [], []]);
    await page.evaluate(() => window.patch("getExtension", "EXT_disjoint_timer_query_webgl2", null));
    assert.equal((await page.survey()).has_timers, false);
  });

  test("a trial changes the pixels that it should, and nothing that the page can read, for its own frames", async (context) => {
    const page = await open(context, () => {
      const shader = program("layer", "vec4(level / 255.)", "uniform float level;");
      const level = gl.getUniformLocation(shader, "level");
      const multi = gl.getExtension("WEBGL_multi_draw");
      gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
      gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, Uint16Array.from({ length: 120 }, (_, i) => i), gl.STATIC_DRAW);
      gl.bindBuffer(gl.PIXEL_PACK_BUFFER, gl.createBuffer());
      gl.enable(gl.BLEND);
      gl.blendFunc(gl.ONE, gl.ONE);
      gl.clearColor(0.5, 0, 0, 0);
      // Each draws 40 layers, but for the first, whose draws are too few to thin, and the last.
      window.forms = {
        single: () => gl.drawArrays(gl.TRIANGLES, 0, 3),
        primitives: () => gl.drawArrays(gl.TRIANGLES, 0, 120),
        ranged: () => gl.drawRangeElements(gl.TRIANGLES, 0, 119, 120, gl.UNSIGNED_SHORT, 0),
        instances: () => gl.drawElementsInstanced(gl.TRIANGLES, 3, gl.UNSIGNED_SHORT, 0, 40),
        multi: () => multi.multiDrawArraysWEBGL(gl.TRIANGLES, Array(41).fill(0), 1, Array(41).fill(3), 1, 40),
        point: () => gl.drawArrays(gl.POINTS, 0, 1),
      };
      window.form = "single";
      const small = program("small", "vec4(0, 1. / 255., 0, 0)");
      const state = () => [gl.VIEWPORT, gl.SCISSOR_BOX].flatMap((name) => [...gl.getParameter(name)]);
      animate(() => {
        gl.useProgram(shader);
        gl.uniform1f(level, 2);
        window.forms[window.form]();
        const seen = [...state(), gl.isEnabled(gl.SCISSOR_TEST), gl.getParameter(gl.COLOR_CLEAR_VALUE)[0]];
        for (let i = 0; i < 8; i++) draw(small);
        const pack = gl.getParameter(gl.PIXEL_PACK_BUFFER_BINDING);
        gl.bindBuffer(gl.PIXEL_PACK_BUFFER, null);
        window.seen = { reds: reds(), state: [...seen, pack !== null, gl.getError()] };
        gl.bindBuffer(gl.PIXEL_PACK_BUFFER, pack);
      });
    });
    await page.survey();
    const check = async (form, trial, red, draws) => {
      const { seen, counters } = await page.evaluate(
        async ([name, changes]) => {
          window.form = name;
          const { frames } = await probe.run({ frames: [{ kind: "passes" }], ...changes });
          return { seen: window.seen, counters: frames[0].counters };
        },
        [form, trial],
      );
      const state = [0, 0, 8, 8, 0, 0, 8, 8, false, 0.5, true, 0];
      assert.deepEqual({ form, trial, ...seen, draws: counters.draw_calls }, { form, trial, reds: picture(red), state, draws });
    };
    for (const form of ["single", "point"]) await check(form, { scale: 0.5 }, (x, y) => (x < 4 && y < 4 ? 2 : 0), 9);
    const cell = { left: 0.25, top: 0, right: 1, bottom: 0.25 };
    await check("single", { window: cell }, (x, y) => (x >= 2 && y >= 6 ? 2 : 0), 9);
    await check("single", { passes_off: [0] }, () => 0, 0);
    await check("single", { elements_off: [0] }, () => 0, 8);
    await check("single", { density: 0.25 }, () => 2, 3);
    for (const form of ["primitives", "ranged", "instances", "multi"]) {
      await check(form, { density: 0.25 }, () => 20, 3);
      await check(form, { draw_factor: 2 }, () => 80, 18);
    }
    await check("single", {}, () => 2, 9);
    assert.match(await page.evaluate(() => probe.picture()), /^data:image\/png;base64,/);
  });

  for (const version of ["webgl2", "webgl"]) {
    test(`layers are counted by geometry, unseen by the page, in ${version}`, async (context) => {
      const main = () => {
        const piles = { single: 1, few: 8, many: 40, hundred: 100 };
        const shaders = [...Object.keys(piles), "strips"].map((name) => program(name, "vec4(1. / 255.)"));
        gl.enable(gl.BLEND);
        gl.blendFunc(gl.ONE, gl.ONE);
        window.seen = new Set();
        animate(() => {
          for (const [i, layers] of Object.values(piles).entries()) for (let n = 0; n < layers; n++) draw(shaders[i]);
          for (let x = 0; x < 8; x++) {
            gl.viewport(x, 0, 1, 8);
            draw(shaders.at(-1));
          }
          gl.viewport(0, 0, 8, 8);
          window.seen.add([...new Set(reds()), gl.getParameter(gl.BLEND_DST_RGB), gl.getError()].join());
        });
      };
      const page = await open(context, main, version);
      const layers = (await page.survey()).elements.map((element) => element.layers_per_pixel);
      assert.deepEqual(layers, [0, 8, 40, 100, 1]);
      assert.deepEqual(await page.evaluate(() => [...window.seen]), ["150,1,0"]);
    });
  }

  test("transform feedback is a pass of its own, and a blit follows the pass that it copies", async (context) => {
    const page = await open(context, () => {
      const [step, scene, image] = [program("step"), program("scene"), target()];
      gl.transformFeedbackVaryings(step, ["gl_Position"], gl.SEPARATE_ATTRIBS);
      gl.linkProgram(step);
      gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, gl.createBuffer());
      gl.bufferData(gl.TRANSFORM_FEEDBACK_BUFFER, 120 * 16, gl.STREAM_COPY);
      animate(() => {
        gl.useProgram(step);
        gl.enable(gl.RASTERIZER_DISCARD);
        gl.beginTransformFeedback(gl.POINTS);
        gl.drawArrays(gl.POINTS, 0, 120);
        gl.endTransformFeedback();
        gl.disable(gl.RASTERIZER_DISCARD);
        draw(scene, image, { clear: true });
        gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
        gl.blitFramebuffer(0, 0, 8, 8, 0, 8, 8, 0, gl.COLOR_BUFFER_BIT, gl.NEAREST);
        gl.clear(gl.DEPTH_BUFFER_BIT);
        gl.bindFramebuffer(gl.FRAMEBUFFER, null);
        window.seen = [gl.getError(), ...reds()];
      });
    });
    const { passes, warnings } = await page.survey();
    assert.deepEqual([labels(passes), warnings], [["step", "scene"], []]);
    for (const [trial, red] of [
      [{ draw_factor: 2, density: 0.25 }, () => 255],
      [{ scale: 0.5 }, (x, y) => (x < 4 && y < 4 ? 255 : 0)],
      [{ passes_off: [1] }, () => 0],
    ]) {
      await page.run(trial);
      assert.deepEqual(await page.evaluate(() => window.seen), [0, ...picture(red)]);
    }
  });

  test("only a drawing that is cleared unread is warned of, in WebGL 1 too", async (context) => {
    const main = () => {
      const [lost, scene, copied] = ["lost", "scene", "copied"].map((name) => program(name));
      const blur = program("blur", "texture2D(image, vec2(0))");
      const copy = document.createElement("canvas").getContext("2d");
      let [front, back] = [target(), target()];
      animate(() => {
        draw(lost, front);
        draw(copied);
        copy.drawImage(gl.canvas, 0, 0);
        draw(scene, front, { clear: true });
        for (let i = 0; i < 3; i++, [front, back] = [back, front]) draw(blur, back, { clear: true, input: front });
        draw(blur, null, { clear: true, input: front });
      });
    };
    const page = await open(context, main, "webgl");
    const survey = await page.survey();
    assert.deepEqual(labels(survey.passes), ["lost", "copied", "scene", "blur", "blur", "blur", "blur"]);
    assert.deepEqual(survey.warnings, [
      'pass "scene" clears a target that "lost" drew and nothing has read: load it instead, or drop the earlier pass',
    ]);
    assert.equal(survey.has_timers, false);
    const { frames } = await page.run({ frames: [{}, {}], passes_off: [3, 5] });
    assert.deepEqual(frames.map(({ counters }) => counters.draw_calls), [5, 5]);
  });

  test("a composer's passes are named, and each merged effect has a switch", async (context) => {
    const page = await open(context, () => {
      const [scene, small] = [target(), target(4)];
      const [material, luminance, merged] = ["box", "LuminanceMaterial", "EffectMaterial"].map((name) => program(name));
      function Pass(name, members) {
        Object.assign(this, { name, needsSwap: true }, members);
      }
      const effects = [{ name: "Bloom", update: () => draw(luminance, small) }, { name: "Ripple", update() {} }];
      window.passes = [
        new Pass("RenderPass", { render: () => draw(material, scene) }),
        new Pass("EffectPass", {
          effects,
          recompile() {},
          render() {
            for (const effect of this.effects) effect.update();
            draw(merged);
          },
        }),
      ];
      animate(() => window.passes.forEach((pass) => pass.render()));
    });
    const { passes, switches } = await page.survey();
    assert.deepEqual(labels(passes), ["RenderPass", "Bloom (LuminanceMaterial)", "EffectPass (Bloom, Ripple)"]);
    assert.deepEqual(switches, ["Bloom", "Ripple"]);
    assert.equal((await page.run({ switches_off: [0] })).frames[0].counters.draw_calls, 2);
    assert.equal((await page.run({})).frames[0].counters.draw_calls, 3);
    assert.deepEqual(await page.evaluate(() => Object.keys(window.passes[0])), ["name", "needsSwap", "render"]);
  });
});
