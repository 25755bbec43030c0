// The probe's frame driver. These tests mostly wait, so they run side by side.
/* global animate, draw, gl, probe, program, target */

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { labels, useWebGlPages } from "./webgl_page.js";

const open = useWebGlPages();

describe("the frame driver", { concurrency: true }, () => {
  test("draws one of the page's frames for each of a trial's, however the page makes them", async (context) => {
    const page = await open(context, () => {
      const shader = program("only");
      let style;
      const throttled = (now) => (frame) => {
        let lastMs = 0;
        const next = (timeMs) => {
          if (now(timeMs) - lastMs >= 50 && ((lastMs = now(timeMs)), !frame())) return;
          requestAnimationFrame(next);
        };
        requestAnimationFrame(next);
      };
      const task = () => new Promise((resolve) => scheduler.postTask(resolve));
      window.loops = {
        timestamp: throttled((timeMs) => timeMs),
        date: throttled(() => new Date().getTime() + performance.now() - Date.now()),
        async tasks(frame) {
          do await new Promise(requestAnimationFrame).then(task);
          while (frame());
        },
        interval(frame) {
          const id = setInterval(() => frame() || clearInterval(id), 30);
        },
        timeout: (frame) => setTimeout(() => requestAnimationFrame(() => frame() && window.loops.timeout(frame)), 30),
      };
      window.start = (name) => {
        style = name;
        window.loops[name](() => style === name && (draw(shader), ++window.drawn));
      };
      window.drawn = 0;
    });
    for (const name of await page.evaluate(() => Object.keys(window.loops))) {
      const { drawn, draws } = await page.evaluate(async (style) => {
        probe.resume();
        window.start(style);
        await probe.survey();
        window.drawn = 0;
        const { frames } = await probe.run({ frames: [{}, {}, {}] });
        return { drawn: window.drawn, draws: frames.map(({ counters }) => counters.draw_calls) };
      }, name);
      assert.deepEqual({ name, drawn, draws }, { name, drawn: 4, draws: [1, 1, 1] });
    }
  });

  test("calls callbacks as a browser would, and only while the page is not paused", async (context) => {
    const page = await open(context, () => {
      const [first, second] = [program("first"), program("second")];
      window.log = [];
      addEventListener("error", (event) => (window.log.push(event.error.message), event.preventDefault()));
      animate(async (timeMs) => {
        window.log.push(timeMs);
        await null;
        draw(first);
        window.log.push("microtask");
        cancelAnimationFrame(requestAnimationFrame(() => window.log.push("cancelled")));
      });
      animate(() => {
        draw(second);
        throw new Error("the page's own");
      });
    });
    assert.deepEqual(labels((await page.survey()).elements), ["first", "second"]);
    const [paused, log] = await page.evaluate(async () => {
      window.log = [];
      await new Promise((resolve) => setTimeout(resolve, 50));
      const length = window.log.length;
      await probe.run({ frames: [{}] });
      const ofTrial = [...window.log];
      probe.resume();
      await new Promise(requestAnimationFrame);
      return [length, [...ofTrial, window.log[6]]];
    });
    assert.equal(paused, 0);
    assert.deepEqual(log, [log[0], "microtask", "the page's own", log[3], "microtask", "the page's own", log[6]]);
    assert.ok(log[3] - log[0] >= 1000 / 60 && log[6] >= log[3]);
  });

  test("leaves a wait for pixels out of a frame's own time", async (context) => {
    const page = await open(context, () => {
      const shader = program("only");
      // The browser converts this argument inside the call, which so takes at least that long.
      const slowZero = {
        valueOf() {
          for (const endMs = performance.now() + window.stallMs; performance.now() < endMs; );
          return 0;
        },
      };
      animate(() => (draw(shader), gl.readPixels(slowZero, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4))));
    });
    await page.survey();
    await page.evaluate(() => (window.stallMs = 100));
    const { elapsed_ms: elapsedMs, frames } = await page.run({});
    assert.ok(frames[0].cpu_end_ms - frames[0].cpu_begin_ms <= elapsedMs - 99);
  });

  test("lists a pass that only some frames have in its place, and none from the page's start", async (context) => {
    const page = await open(context, () => {
      const [once, shadows, scene] = ["once", "shadows", "scene"].map((name) => program(name));
      const map = target();
      let frame = 0;
      animate(() => {
        if (frame === 0) draw(once, map);
        if (frame++ % 3 === 2) draw(shadows, map);
        draw(scene);
      });
    });
    const { passes, notes } = await page.survey();
    assert.deepEqual(labels(passes), ["shadows", "scene"]);
    assert.match(notes.join(), /pass "shadows" is drawn in only some frames/);
    const { frames } = await page.run({ frames: Array(3).fill({ kind: "passes" }), passes_off: [1] });
    assert.deepEqual(frames.map(({ stamps }) => stamps.map(({ index }) => index).join()).sort(), ["0,1", "1", "1"]);
    assert.deepEqual(frames.map(({ counters }) => counters.draw_calls).sort(), [0, 0, 1]);
  });

  test("says that a page draws only on demand, and weighs it through the config's hooks", async (context) => {
    const page = await open(context, () => {
      const [scene, extra] = [program("scene"), program("extra")];
      window.state = { extra: true };
      window.render = () => (draw(scene), window.state.extra && draw(extra));
      addEventListener("click", window.render);
      addEventListener("resize", window.render);
      requestAnimationFrame(window.render);
    });
    await assert.rejects(page.survey(), /draws only on demand.*make it animate.*--config/);
    await page.evaluate(() => {
      probe.configure({
        frame: () => requestAnimationFrame(window.render),
        setIdleSkipping: (on) => (window.state.skipping = on),
        setDynamicResolution: async (on) => (await new Promise(requestAnimationFrame), (window.state.dynamic = on)),
        switches: { extra: (on) => (window.state.extra = on), broken: () => window.missing.call() },
      });
    });
    assert.deepEqual((await page.survey()).switches, ["extra", "broken"]);
    assert.equal((await page.run({})).frames[0].counters.draw_calls, 2);
    assert.equal((await page.run({ switches_off: [0] })).frames[0].counters.draw_calls, 1);
    await assert.rejects(page.run({ switches_off: [0, 1] }), /the config's switch "broken" failed/);
    assert.deepEqual(await page.evaluate(() => window.state), { extra: true, skipping: false, dynamic: false });
  });

  test("says that a page draws nothing", async (context) => {
    const page = await open(context, () => animate(() => gl.clear(gl.COLOR_BUFFER_BIT)));
    await assert.rejects(page.survey(), /the page draws nothing/);
  });

  test("makes still maps repaint, names their layers, and says when a context is lost", async (context) => {
    const page = await open(context, () => {
      const [fill, points] = [program(""), program("points-vertex-shader")];
      const map = { style: {}, triggerRepaint: () => requestAnimationFrame(() => map.render()) };
      map._canvasContainer = document.body;
      map.painter = { renderLayer: () => draw(fill) };
      map.render = () => ["land", "water"].forEach((id) => map.painter.renderLayer(null, null, { id }));
      const layer = { id: "stops", _drawLayer: () => draw(points) };
      const deck = { redraw() {}, layerManager: { getLayers: () => [layer] } };
      deck.deckPicker = null;
      animate(() => deck._needsRedraw && ((deck._needsRedraw = false), layer._drawLayer()));
    });
    const { elements, notes } = await page.survey();
    assert.deepEqual(labels(elements).sort(), ["land, water", "points (stops)"]);
    assert.match(notes.join("\n"), /^MapLibre draws only on demand.*\ndeck.gl draws only on demand/);
    assert.equal((await page.run({})).frames[0].counters.draw_calls, 3);
    await page.evaluate(() => gl.getExtension("WEBGL_lose_context").loseContext());
    await assert.rejects(page.run({}), /WebGL context was lost/);
  });
});
