// Small WebGL pages with the probe inside them.

import { join } from "node:path";
import { DISABLED_FEATURES_FLAG } from "../../../build/web/weigh/dist/command/features.js";
import { useBrowser } from "../browser/harness.js";

const PROBE = join(import.meta.dirname, "../../../build/web/weigh/dist/probe.js");

/** It runs in the page, and leaves its helpers as globals. Vertices 0 to 2 cover the target, and so do 3 to 5. */
function setUp(version) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 8, height: 8 });
  document.body.append(canvas);
  const gl = canvas.getContext(version, { antialias: false });
  Object.assign(window, {
    gl,
    probe: window.__druseWeigh,
    /** `color` is an expression, which may use `image`. */
    program(name, color = "vec4(1)", declarations = "") {
      const linked = gl.createProgram();
      const header = `precision highp float;\n${name ? `#define SHADER_NAME ${name}` : ""}\n`;
      const sampler = color.includes("image") ? "uniform sampler2D image;" : "";
      for (const [type, body] of [
        [gl.VERTEX_SHADER, "attribute vec2 at; void main() { gl_Position = vec4(at, 0, 1); gl_PointSize = 64.; }"],
        [gl.FRAGMENT_SHADER, `${sampler} ${declarations}\nvoid main() { gl_FragColor = ${color}; }`],
      ]) {
        const shader = gl.createShader(type);
        gl.shaderSource(shader, header + body);
        gl.compileShader(shader);
        gl.attachShader(linked, shader);
        gl.deleteShader(shader);
      }
      gl.linkProgram(linked);
      return linked;
    },
    target(size = 8) {
      const framebuffer = Object.assign(gl.createFramebuffer(), { texture: gl.createTexture() });
      gl.bindTexture(gl.TEXTURE_2D, framebuffer.texture);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, size, size, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
      gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, framebuffer.texture, 0);
      return framebuffer;
    },
    draw(shader, framebuffer = null, { clear = false, input } = {}) {
      gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
      if (clear) gl.clear(gl.COLOR_BUFFER_BIT);
      gl.bindTexture(gl.TEXTURE_2D, input?.texture ?? null);
      gl.useProgram(shader);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
    },
    /** The red of each pixel of the bound target, from the bottom row up. */
    reds() {
      const pixels = new Uint8Array(8 * 8 * 4);
      gl.readPixels(0, 0, 8, 8, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
      return [...pixels.filter((_, i) => i % 4 === 0)];
    },
    animate(frame) {
      requestAnimationFrame(function next(timeMs) {
        requestAnimationFrame(next);
        frame(timeMs);
      });
    },
  });
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(Array(40).fill([-1, -1, 3, -1, -1, 3]).flat()), gl.STATIC_DRAW);
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
}

/** Returns a function that opens a page whose script is the body of `main`, and closes it with the test. */
export function useWebGlPages() {
  const browser = useBrowser({ webgpu: true, flags: [DISABLED_FEATURES_FLAG] });
  let count = 0;
  return async (context, main, version = "webgl2") => {
    const path = `/page${++count}.html`;
    browser.files[path] = `<link rel="icon" href="data:,"><body><script>(${setUp})("${version}");\n(${main})();</script>`;
    const page = await browser.open(path, { before: { path: PROBE }, viewport: { width: 16, height: 16 } });
    context.after(() => page.close());
    return {
      evaluate: page.evaluate.bind(page),
      survey: () => page.evaluate(() => window.__druseWeigh.survey()),
      run: (trial) => page.evaluate((each) => window.__druseWeigh.run({ frames: [{}], ...each }), trial),
    };
  };
}

export const labels = (list) => list.map(({ label }) => label);
