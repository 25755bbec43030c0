// The tarball of druse-weigh, installed outside the checkout.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "vite";

import { ROOT, useProject } from "./command/project.js";

const project = useProject({
  "package.json": JSON.stringify({ private: true, type: "module" }),
  "index.html": `<script type="module">import { PassProfiler } from "druse-weigh"; self.a = PassProfiler;</script>`,
  "typed.ts": `import { type Config, PassProfiler } from "druse-weigh";
    export const profiler = PassProfiler;
    export const config: Config = { points: { near() {} }, switches: { fog: (on) => on.valueOf() } };
    // @ts-expect-error
    export const wrong: Config = { points: { near: 3 } };`,
});
const installed = project.path("node_modules/druse-weigh");
const run = (program, ...parameters) => spawnSync(program, parameters, { cwd: project.folder, encoding: "utf8" });

// Offline, this succeeds only if the checkout's playwright-core is all that the package needs.
const packages = [join(ROOT, "build/web/druse-weigh.tgz"), realpathSync(join(ROOT, "node_modules/playwright-core"))];
execFileSync("npm", ["install", "--offline", "--no-audit", "--loglevel=error", ...packages], { cwd: project.folder });

test("its command reaches the worker, the module and Playwright", () => {
  const { status, stderr } = run("node_modules/.bin/druse-weigh", ".", "--browser", "false");
  assert.match(stderr, /^profiling: 0% loading the page\ndruse-weigh: error: .*false did not start/);
  assert.equal(status, 1);
});

test("it has the licences, and names no folder of this machine", () => {
  const licensed = readdirSync(join(installed, "licenses"));
  for (const name of ["emscripten", "fmt", "libcxx", "musl", "nlohmann_json"]) assert.ok(licensed.includes(name), name);
  const files = readdirSync(installed, { recursive: true }).filter((name) => /\.(js|ts|wasm)$|^LICENSE/.test(name));
  assert.ok(["LICENSE-MIT", "LICENSE-APACHE", "dist/probe.js"].every((name) => files.includes(name)));
  const folders = [ROOT, realpathSync(join(ROOT, ".web"))];
  const namesFolder = (name) => folders.some((folder) => readFileSync(join(installed, name)).includes(`${folder}/`));
  assert.deepEqual(files.filter(namesFolder), []);
});

test("its main export bundles for a browser, with the module and with nothing of Node's", async () => {
  await build({ root: project.folder, logLevel: "error" });
  const assets = readdirSync(project.path("dist/assets")).sort();
  assert.deepEqual(assets.map((name) => name.replace(/-.*\./, ".")), ["index.js", "weigh.wasm"]);
  assert.doesNotMatch(project.read(`dist/assets/${assets[0]}`), /playwright|browser.external/);
});

test("its types pass a strict check in a project that has no others", () => {
  const options = ["--strict", "--noEmit", "--skipDefaultLibCheck", "--module", "nodenext", "--lib", "es2022,dom"];
  const { stdout, status } = run(join(ROOT, "node_modules/.bin/tsc"), ...options, "typed.ts");
  assert.deepEqual([stdout, status], ["", 0]);
});
