// What druse-weigh refuses before it starts a browser.

import assert from "node:assert/strict";
import { chmodSync, linkSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";

import { save } from "../../../../build/web/weigh/dist/command/outputs.js";
import { ROOT, useProject } from "./project.js";

const project = useProject({
  "page.html": "<p>page",
  "notes.txt": "notes",
  "locked.html": "locked",
  "document.json": readFileSync(join(ROOT, "tests/profile/baseline_format_1.json")),
  "misspelt.mjs": "export default { point: {} };",
  "number.mjs": "export default { points: { near: 3 } };",
  "bound.mjs": "export default { frame: Math.max.bind(null) };",
  "named.mjs": "export const points = {};",
});
chmodSync(project.path("locked.html"), 0o444);
linkSync(project.path("page.html"), project.path("hard.html"));

const REFUSALS = [
  ["", 2, /name one file or URL/],
  ["page.html --fast", 2, /Unknown option '--fast' \(see druse-weigh --help\)/],
  ["page.html --seconds soon", 2, /--seconds needs a number from 0.001 to 1000000, not "soon"/],
  ["page.html --size 800", 2, /--size needs WxH/],
  ["page.html --baseline=", 2, /--baseline needs a value/],
  ["page.html --baseline gone.json", 2, /--baseline gone.json: no such file/],
  ["page.html --baseline notes.txt", 2, /--baseline notes.txt: not a profile in JSON/],
  ["page.html --baseline document.json", 2, /the baseline's workload is "pan"/],
  ["page.html --html hard.html", 2, /hard.html: it would replace the input .*page.html/],
  ["page.html --baseline document.json --trace ./document.json", 2, /it would replace the input document.json/],
  ["page.html --html locked.html", 2, /it is read-only/],
  ["page.html --html gone/out.html", 2, /gone\/out.html: cannot write the file: no such file/],
  ["page.html --html out.png", 2, /its name says another format \(name it .html\)/],
  ["page.html --html out --trace ./out", 2, /name the same file/],
  ["page.html --config misspelt.mjs", 2, /misspelt.mjs: point is not a setting \(they are ready, points,/],
  ["page.html --config number.mjs", 2, /number.mjs: points.near must be a function/],
  ["page.html --config bound.mjs", 2, /bound.mjs: frame cannot be sent to the page/],
  ["page.html --config named.mjs", 2, /named.mjs: the default export must be an object/],
  ["page.html --browser notes.txt", 2, /--browser notes.txt: there is no such program/],
  ["gone.html?a=1", 1, /error: gone.html: cannot read the file: no such file/],
  ["localhost:5173", 1, /a URL begins with http/],
  ["notes.txt", 1, /notes.txt: it is not a page/],
];

describe("it is refused", { concurrency: 2 }, () => {
  for (const [line, expectedStatus, reason] of REFUSALS) {
    test(`druse-weigh ${line}`, async () => {
      const { status, stdout, stderr } = await project.weigh(line.split(" ").filter(Boolean));
      assert.match(stderr, reason);
      assert.deepEqual([status, stdout, stderr.split("\n").length], [expectedStatus, "", 2]);
    });
  }
});

test("the manual has each flag of the help", async () => {
  const { status, stdout } = await project.weigh(["--help"]);
  const manual = readFileSync(join(ROOT, "docs/weigh-pages.md"), "utf8");
  assert.deepEqual([status, stdout.match(/--[a-z-]+/g).filter((flag) => !manual.includes(`\`${flag}`))], [0, []]);
});

test("an output is written through a link, keeps its mode, and leaves no other file", () => {
  project.write("out/private.html", "old");
  chmodSync(project.path("out/private.html"), 0o640);
  symlinkSync("private.html", project.path("out/link.html"));
  save(project.path("out/link.html"), "new");
  assert.equal(project.read("out/private.html"), "new");
  assert.equal(statSync(project.path("out/private.html")).mode & 0o777, 0o640);
  assert.deepEqual(readdirSync(project.path("out")), ["link.html", "private.html"]);
});
