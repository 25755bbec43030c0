import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

import { Effects, memoryUse, Scene } from "#druse";

import { load, png, RED } from "./drawings.js";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

const file = await png(RED, 8);
const BODY = `<style>.a { fill: url(#g) }</style><linearGradient id="g"><stop stop-color="red"/></linearGradient>
  <circle class="a" r="9" filter="blur(1px)"/><text y="9">Hi</text><image href="a.png"/><blink/>`;

/** Its resolver refers to it, which must not keep it alive. */
async function usedDrawing() {
  let drawing = null;
  drawing = await load(BODY, { resolve: () => (drawing?.disposed ? null : file) });
  drawing.find("text").setText("Bye");
  drawing.elementAt(1, 1).setOpacity(0.5);
  await (await drawing.render()).toPng();
  await assert.rejects(load("<g>"));
  return drawing;
}

/** Runs 1,100 drawings through `drop`, and compares the memory after the last 1,000 with that before them. */
async function assertFlat(drop, endBatch) {
  let before;
  for (let batch = 0; batch < 22; batch++) {
    if (batch === 2) before = memoryUse();
    for (let count = 0; count < 50; count++) drop(await usedDrawing());
    await endBatch();
  }
  const after = memoryUse();
  assert.equal(after.reservedBytes, before.reservedBytes);
  // Less than one smallest block of malloc's for each.
  assert.ok(after.usedBytes - before.usedBytes < 8000, `${after.usedBytes - before.usedBytes} more bytes are in use`);
}

async function collect() {
  for (let turn = 0; turn < 2; turn++) {
    await nextTurn();
    collectGarbage();
  }
  await nextTurn();
}

test("1,000 drawings that are disposed leave the memory flat", async () => {
  await assertFlat((drawing) => drawing.dispose(), nextTurn);
});

test("1,000 drawings that are collected leave the memory flat", async () => {
  await assertFlat(() => undefined, collect);
});

test("elements that come and go leave the memory flat", async () => {
  const drawing = await load("<g/>");
  const churn = () => {
    for (let count = 0; count < 2000; count++) drawing.root.insert('<rect width="1" height="1"/>').remove();
    return memoryUse().usedBytes;
  };
  churn();
  const [before, after] = [churn(), churn()];
  assert.ok(after - before < 8000, `${after - before} more bytes are in use`);
});

test("a loop that never disposes, and never waits, does not fill the memory", async () => {
  const megabyte = `<desc>${"a".repeat(1e6)}</desc>`;
  const before = memoryUse().reservedBytes;
  for (let count = 0; count < 150; count++) await load(megabyte);
  const grown = memoryUse().reservedBytes - before;
  assert.ok(grown < 75e6, `it grew by ${grown} bytes`);
});

test("drawings that are disposed, several at a time, give the collector no work", async () => {
  const megabyte = `<desc>${"a".repeat(1e6)}</desc>`;
  const useSeveral = async () => {
    const drawings = [await load(megabyte), await load(megabyte), await load(megabyte)];
    const { arrayBuffers } = process.memoryUsage();
    for (const drawing of drawings) drawing.dispose();
    return arrayBuffers;
  };
  await useSeveral();
  await collect();
  const before = process.memoryUsage().arrayBuffers;
  const grown = (await useSeveral()) - before;
  assert.ok(grown < 16e6, `the collector sees ${grown} more bytes`);
});

test("nor does such a loop of small drawings, of scenes or of effects", async () => {
  const makers = {
    drawings: () => load('<rect width="1" height="1"/>'),
    scenes: async () => (await Scene.create()).root.addShape("M0 0H4V4z"),
    effects: async () => {
      const effects = await Effects.create({ width: 256, height: 256 });
      effects.output = effects.add("flood", { color: "red" });
      await effects.compile();
    },
  };
  for (const [kind, make] of Object.entries(makers)) {
    const before = memoryUse().usedBytes;
    for (let count = 0; count < 1500; count++) await make();
    const grown = memoryUse().usedBytes - before;
    assert.ok(grown < 150e6, `${kind} hold ${grown} more bytes`);
  }
});

test("a small drawing takes little memory", async () => {
  await collect();
  const before = memoryUse().usedBytes;
  const drawing = await load('<rect width="1" height="1" stroke="red"/>');
  const taken = memoryUse().usedBytes - before;
  drawing.dispose();
  assert.ok(taken < 256 << 10, `it takes ${taken} bytes`);
});
