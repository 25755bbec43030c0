import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { parse } from "#druse";

import { drawnPixel, load, RED, svg } from "./drawings.js";

const SQUARE = '<rect width="9" height="9" fill="red"/>';

async function assertUsable() {
  assert.deepEqual(await drawnPixel(await load(SQUARE), 1, 1), RED);
}

/** Runs a script of this folder in a process of its own, and gives what it prints. */
function inProcess(script, flag) {
  return JSON.parse(execFileSync(process.execPath, [flag, script], { cwd: import.meta.dirname, encoding: "utf8" }));
}

test("each limit of loading names its option, and leaves the module usable", async () => {
  const sources = {
    bytes: gzipSync(svg(" ".repeat(10_000))),
    entityBytes: `<!DOCTYPE svg [<!ENTITY a "${"a".repeat(99)}">]>${svg("<desc>&a;&a;&a;</desc>")}`,
    variableBytes: svg(`<g style="--a: ${"a".repeat(300)}; --b: var(--a); fill: var(--b)"/>`),
    elements: svg("<g/>".repeat(300)),
    nesting: svg("<g>".repeat(151) + "</g>".repeat(151)),
    segments: svg(`<path d="M0 0${"h1".repeat(300)}"/>`),
    dashes: svg('<path d="M0 0h900" stroke="red" stroke-dasharray="1"/>'),
    markers: svg(`<marker id="m">${SQUARE}</marker><path d="M0 0${"h1".repeat(300)}" marker-mid="url(#m)"/>`),
    selectorSteps: svg(`<style>g ~ g { fill: red }</style>${"<g/>".repeat(300)}`),
  };
  for (const [name, source] of Object.entries(sources)) {
    const message = new RegExp(`past the limit of 150 .*\\(raise it with limits\\.${name}\\)$`);
    await assert.rejects(parse(source, { limits: { [name]: 150 } }), { code: "limit", message }, name);
    (await parse(source)).dispose();
  }
  await assertUsable();
});

test("an edit past a limit is taken back", async () => {
  const drawing = await load(SQUARE, { limits: { segments: 50 } });
  assert.throws(() => drawing.root.insert(`<path d="M0 0${"h1".repeat(99)}"/>`), { code: "limit" });
  assert.equal(drawing.root.children.length, 1);
  assert.deepEqual(await drawnPixel(drawing, 1, 1), RED);
});

test("each limit of drawing names its option, and leaves the module usable", async () => {
  const drawing = await load(`<g filter="blur(2px)">${SQUARE}</g>`);
  for (const name of ["pixels", "drawingWork", "filterWork", "memoryBytes"]) {
    const message = new RegExp(`\\(raise it with limits\\.${name}\\)$`);
    await assert.rejects(drawing.render({ width: 200, limits: { [name]: 100 } }), { code: "limit", message }, name);
  }
  // The second has 2^33 bytes, which would wrap round to none.
  for (const size of [{ zoom: 300 }, { width: 2 ** 16 }, { zoom: 1e30 }]) {
    await assert.rejects(drawing.render(size), { code: "limit" });
  }
  await assert.rejects(drawing.render({ limits: { pixels: 2 ** 30 } }), { code: "invalid_argument" });
  await assertUsable();
});

test("a timeout ends loading and drawing", async () => {
  const expired = { code: "limit", message: /\(raise it with the timeout option\)$/ };
  await assert.rejects(load(SQUARE.repeat(2000), { timeout: 1e-9 }), expired);
  await assert.rejects((await load(SQUARE)).render({ timeout: 1e-9 }), expired);
});

test("the default nesting fits half of a main thread's stack, for every kind", () => {
  const outcomes = inProcess("./nest_deeply.js", "--stack-size=492");
  const boundedApart = ["calculations", "rules", "variables"];
  for (const [kind, { deepest, beyond }] of Object.entries(outcomes)) {
    assert.ok(deepest >= 60, `${kind} were drawn ${deepest} deep`);
    assert.equal(beyond, boundedApart.includes(kind) ? "drawn" : "limit", kind);
  }
});

test("memory that runs out is an error, and leaves the module usable", () => {
  const outcomes = inProcess("./exhaust_memory.js", "--wasm-max-mem-pages=1024");
  for (const [task, { code, leakedBytes, pixel }] of Object.entries(outcomes)) {
    assert.deepEqual([code, pixel], ["out_of_memory", RED], task);
    assert.ok(leakedBytes < 100_000, `${task} kept ${leakedBytes} bytes`);
  }
});
