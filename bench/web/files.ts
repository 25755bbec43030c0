// From a file to a PNG in Node, beside @resvg/resvg-wasm: node bench/web/files.ts FILE...

import { readFileSync } from "node:fs";
import { basename, extname } from "node:path";
import { parseArgs } from "node:util";
import { gunzipSync } from "node:zlib";
import { init, parse } from "#druse";
import { initWasm, Resvg } from "@resvg/resvg-wasm";
import { figure, geometricMean, median, printHeader, printRow } from "./report.ts";

const { values, positionals: files } = parseArgs({
  allowPositionals: true,
  options: { width: { type: "string", default: "1600" }, rounds: { type: "string", default: "5" } },
});
const width = Number(values.width);

type Convert = (file: string) => Promise<Uint8Array> | Uint8Array;

const withDruse: Convert = async (file) => {
  using drawing = await parse(readFileSync(file));
  return await (await drawing.render({ width })).toPng();
};

/** It reads no gzip, so Node's own zlib does that for it. */
const withResvg: Convert = (file) => {
  const bytes = readFileSync(file);
  const resvg = new Resvg(extname(file) === ".svgz" ? gunzipSync(bytes) : bytes, {
    fitTo: { mode: "width", value: width },
  });
  const image = resvg.render();
  const png = image.asPng();
  image.free();
  resvg.free();
  return png;
};

interface Sample {
  readonly ms: number;
  readonly bytes: number;
}

async function timed(convert: Convert, file: string): Promise<Sample> {
  const start = performance.now();
  const { length } = await convert(file);
  return { ms: performance.now() - start, bytes: length };
}

function typical(samples: readonly Sample[]): Sample {
  return { ms: median(samples.map(({ ms }) => ms)), bytes: median(samples.map(({ bytes }) => bytes)) };
}

await init();
await initWasm(readFileSync(new URL(import.meta.resolve("@resvg/resvg-wasm/index_bg.wasm"))));

printHeader("Scene", "Druse", "resvg-wasm", "Speed-up", "Size of Druse's PNG");
const speedUps: number[] = [];
const sizes: number[] = [];
for (const file of files) {
  const ours: Sample[] = [];
  const theirs: Sample[] = [];
  // They take turns. The first round is left out, since V8 optimises what it finds hot in that one.
  for (let round = 0; round <= Number(values.rounds); round++) {
    ours.push(await timed(withDruse, file));
    theirs.push(await timed(withResvg, file));
  }
  const [druse, resvg] = [typical(ours.slice(1)), typical(theirs.slice(1))];
  const [speedUp, size] = [resvg.ms / druse.ms, druse.bytes / resvg.bytes];
  speedUps.push(speedUp);
  sizes.push(size);
  printRow(basename(file, extname(file)), figure(druse.ms), figure(resvg.ms), `${figure(speedUp)}x`, `${figure(size)}x`);
}
printRow("Geometric mean", "", "", `${figure(geometricMean(speedUps))}x`, `${figure(geometricMean(sizes))}x`);
