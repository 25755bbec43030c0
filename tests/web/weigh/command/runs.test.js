// druse-weigh from end to end, on SwiftShader.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, test } from "node:test";

import { ROOT, useProject } from "./project.js";

const DRAW = `export function start(app) {
  const canvas = document.querySelector("canvas");
  canvas.width = canvas.height = 16 * devicePixelRatio;
  const gl = canvas.getContext("webgl2");
  const program = gl.createProgram();
  for (const [type, main] of [
    [gl.VERTEX_SHADER, "void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 8.; }"],
    [gl.FRAGMENT_SHADER, "void main() { gl_FragColor = vec4(1, 0, 0, 1); }"],
  ]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, main);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  app.requestRender = () => requestAnimationFrame(() => {
    for (let i = 0; i < app.zoom + app.shadows; ++i) gl.drawArrays(gl.POINTS, 0, 1);
  });
}`;
/** It draws only on demand, and has what the manual's config uses. */
const PAGE = `<!doctype html><canvas></canvas><script type="module">
  import { start } from "../node_modules/library/index.js";
  const app = { zoom: 1, shadows: true, flyTo: async ({ zoom }) => (app.zoom = zoom) };
  start(app);
  setTimeout(() => (window.app = app), 200);
</script>`;

const manual = readFileSync(join(ROOT, "docs/weigh-pages.md"), "utf8");
const project = useProject({
  "node_modules/library/index.js": `export { start } from "/src/draw.js";`,
  "src/draw.js": DRAW,
  "pages/map.html": PAGE,
  "pages/framed.html": `<script>alert("Welcome")</script><iframe src="map.html"></iframe>`,
  "pages/broken.html": `<script src="gone.js"></script>\n<script>throw new RangeError("no \\x1b[2J map")</script>`,
  "manual.mjs": /^```js\n(.*?)^```$/ms.exec(manual)[1],
  "closer.mjs": `export default {
    ready: () => window.app,
    frame: () => app.requestRender(),
    points: { street() { app.zoom = 20; } },
  };`,
  "outer.mjs": "const zoom = 3; export default { points: { near: () => zoom } };",
  "hang.mjs": "export default { ready() { for (;;); } };",
});
const BRIEFLY = ["--software", "--seconds", "0.1"];

describe("druse-weigh", { concurrency: 2 }, () => {
  test("reports each point of the manual's config in every form, and holds a later run to them", async () => {
    const outputs = ["--json", "--html", "out.html", "--trace", "out.json", "--budget-ms", "1e6"];
    const first = await project.weigh(["pages/map.html?a=1", "--config", "manual.mjs", ...outputs, ...BRIEFLY]);
    assert.equal(first.status, 0, first.stderr);
    assert.match(first.stderr, /^profiling: 0% world: loading the page$.*^street: budget: .* is within/ms);
    const { file, points } = JSON.parse(first.stdout);
    assert.equal(file, "pages/map.html?a=1");
    assert.deepEqual(
      points.map(({ workload, counters }) => [workload, counters.draw_calls]),
      [["world", 3], ["street", 17]],
    );
    for (const { pixel_ratios: ratios, passes, shared } of points) {
      assert.deepEqual(ratios.map(({ ratio, width }) => [ratio, width]), [[1, 16], [1.5, 24]]);
      assert.deepEqual(passes.map(({ index, source }) => [index, source]), [[0, { file: "src/draw.js", line: 18 }]]);
      assert.deepEqual(shared.map(({ kind, name }) => [kind, name]), [["switch", "shadows"]]);
    }
    const html = project.read("out.html");
    assert.ok(html.includes("data:image/png;base64,iVBOR") && html.includes("gl.drawArrays("));
    assert.ok(JSON.parse(project.read("out.json")).traceEvents.some(({ name }) => name.startsWith("frame ")));
    assert.doesNotMatch(first.stdout + html, /localhost/);

    project.write("old.json", first.stdout);
    const flags = ["--config", "closer.mjs", "--baseline", "old.json"];
    const second = await project.weigh(["pages/framed.html", ...flags, ...BRIEFLY]);
    assert.match(second.stderr, /^street: baseline: regression: draw_calls rose from 17 to 21 a frame$/m);
    assert.match(second.stderr, /^warning: page: it opened a dialog that says "Welcome"/m);
    assert.match(second.stdout, /^pages\/framed.html: street at 16 x 16 px on .*\n\nReal load/);
    assert.equal(second.status, 1);
  });

  async function assertFails(flags, reason) {
    const { status, stdout, stderr } = await project.weigh([...flags, "--quiet", ...BRIEFLY]);
    assert.match(stderr, reason);
    assert.deepEqual([status, stdout], [1, ""]);
  }

  test("shows the errors of a page that draws nothing, and writes no file", async () => {
    await assertFails(
      ["pages/broken.html", "--html", "none.html"],
      /draws nothing.*\n.* \/pages\/gone.js did not load.*\n.* pages\/broken.html:2: uncaught RangeError: no +\[2J/,
    );
    assert.ok(!existsSync(project.path("none.html")));
  });

  test("explains a config's outer variable", () =>
    assertFails(
      ["pages/map.html", "--config", "outer.mjs"],
      /outer.mjs: points.near: .*zoom is not defined \(a config's functions run in the page/,
    ));

  test("gives up on a page that hangs", () =>
    assertFails(["pages/map.html", "--config", "hang.mjs", "--timeout", "2"], /did not .* in 2 s .*--timeout/));

  test("leaves no browser and no profile behind after Ctrl+C", async (context) => {
    const server = createServer();
    context.after(() => server.close());
    await once(server.listen(0, "127.0.0.1"), "listening");
    project.write("temporary/kept", "");
    const url = `http://127.0.0.1:${server.address().port}/`;
    const run = project.weigh([url, "--quiet", ...BRIEFLY], { TMPDIR: project.path("temporary") });
    const [{ socket }] = await once(server, "request");
    const browserLeft = new Promise((resolve) => socket.on("close", resolve));
    run.child.kill("SIGINT");
    assert.deepEqual(await run, { status: 130, stdout: "", stderr: "druse-weigh: interrupted\n" });
    await browserLeft;
    assert.deepEqual(readdirSync(project.path("temporary")), ["kept"]);
  });
});
