// For limits.test.js, which gives WebAssembly 64 MiB: runs out of that in each way, within the default limits.

import { gzipSync } from "node:zlib";

import { Fonts, memoryUse, parse, Picture } from "#druse";

import { drawnPixel, load, svg } from "./drawings.js";

const SQUARE = '<rect width="9" height="9" fill="red"/>';

async function withSquare(use) {
  const drawing = await load(SQUARE);
  try {
    return await use(drawing);
  } finally {
    drawing.dispose();
  }
}

const drawSquare = () => withSquare((drawing) => drawnPixel(drawing, 1, 1));

const TASKS = {
  source: () => parse(new Uint8Array(70e6)),
  gzip: () => parse(gzipSync(new Uint8Array(70e6), { level: 1 })),
  attribute: () => load(`<g class="${"a".repeat(28e6)}"/>`),
  elements: () => load(SQUARE.repeat(200_000)),
  edit: () => withSquare((drawing) => drawing.root.insert(svg(SQUARE.repeat(200_000)))),
  picture: () => withSquare((drawing) => drawing.render({ width: 8000 })),
  png: () => new Picture(4200, 4200, new Uint8Array(4 * 4200 * 4200)).toPng(),
  fonts: () => Fonts.create([new Uint8Array(70e6)]),
};

const outcomes = {};
await drawSquare();
for (const [name, task] of Object.entries(TASKS)) {
  const before = memoryUse().usedBytes;
  const code = await task().then(
    () => "done",
    (error) => error.code ?? String(error),
  );
  const pixel = await drawSquare();
  outcomes[name] = { code, pixel, leakedBytes: memoryUse().usedBytes - before };
}
console.log(JSON.stringify(outcomes));
