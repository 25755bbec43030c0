// Runs the manual's samples, where the files that they name exist. Those of web-canvas.md and pass-profiler.md
// build on one another, and browser/devices.test.js and weigh/pass_profiler.test.js run them.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, describe, test } from "node:test";

import { parse } from "#druse";

import { html, useBrowser } from "./browser/harness.js";

const ROOT = join(import.meta.dirname, "../..");
const PAGES = ["README.md", "bindings/web/README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)];
const RUN_ELSEWHERE = ["docs/web-canvas.md", "docs/pass-profiler.md"];
const samples = PAGES.filter((page) => page.endsWith(".md") && !RUN_ELSEWHERE.includes(page)).flatMap((page) =>
  [...readFileSync(join(ROOT, page), "utf8").matchAll(/^```(js|html)\n(.*?)^```$/gms)].map(
    ([, language, code], index) => ({ name: `${page}, sample ${index + 1}`, language, code }),
  ),
);
const needsPage = ({ language, code }) => language === "html" || /\bdocument\.|backend: "gpu"/.test(code);

const MAP = `<svg xmlns="http://www.w3.org/2000/svg" width="200" height="4"><path id="route" d="M0 3L200 2"/></svg>`;
const font = (name) =>
  readFileSync(join(ROOT, `node_modules/@fontsource-variable/${name}/files/${name}-latin-wght-normal.woff2`));
const FILES = {
  "map.svg": MAP,
  "poster.svg": MAP,
  "photo.png": await (await (await parse(MAP)).render()).toPng(),
  "inter.woff2": font("inter"),
  "Inter.woff2": font("inter"),
  "JetBrainsMono.woff2": font("jetbrains-mono"),
};

describe("in Node.js, printing what their comments say", () => {
  const folder = mkdtempSync(join(tmpdir(), "druse-manual-"));
  after(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(join(ROOT, "build/web/package"), join(folder, "node_modules/druse"));
  for (const [name, content] of Object.entries(FILES)) writeFileSync(join(folder, name), content);

  for (const { name, code } of samples.filter((sample) => !needsPage(sample))) {
    test(name, () => {
      const input = `const svg = ${JSON.stringify(MAP)};\n${code}`;
      const printed = execFileSync(process.execPath, ["--input-type=module"], { cwd: folder, input, encoding: "utf8" });
      const promised = [...code.matchAll(/console\.log\(.*;\s+\/\/ (.*)/g)].map(([, line]) => `${line}\n`);
      assert.equal(printed, promised.join(""));
    });
  }
});

describe("in a page, with no error", () => {
  const files = Object.fromEntries(Object.entries(FILES).map(([name, content]) => [`/${name}`, content]));
  const browser = useBrowser({ webgpu: true, files });

  for (const { name, language, code } of samples.filter(needsPage)) {
    test(name, async () => {
      browser.files["/sample.js"] = language === "js" ? code : "";
      browser.files["/sample.html"] = html(language === "html" ? code : "<video></video><canvas></canvas>");
      const page = await browser.open("/sample.html");
      await page.evaluate(() => import("/sample.js"));
      if (code.includes("druse-view")) await page.waitForFunction(() => document.querySelector("druse-view").drawing);
      await page.close();
    });
  }
});
