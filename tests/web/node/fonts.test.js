// The tests run in order: the last-resort font is loaded once, by the last ones.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

import { Fonts, init } from "#druse";

import { fontFile, load, messages, resolverOf } from "./drawings.js";

let lastResortLoads = 0;
let lastResortFile = () => readFile(new URL("./last-resort.woff2", import.meta.resolve("#druse")));
await init({
  lastResortFont: {
    then(resolve, reject) {
      lastResortLoads++;
      lastResortFile().then(resolve, reject);
    },
  },
});

/** How far apart two of the letter `i` are at 100 px. */
async function advance(family, options, style = "") {
  const text = (letters) => `<text font-size="100" font-family="${family}">${letters}</text>`;
  const drawing = await load(style + text("i") + text("ii"), options);
  const [one, two] = drawing.findAll("text");
  return Math.round(two.bounds.width - one.bounds.width);
}

const MONOSPACED = 60;

test("with one font, all text uses it", async () => {
  const fonts = await Fonts.create([fontFile("jetbrains-mono")]);
  assert.deepEqual(fonts.families, ["JetBrains Mono"]);
  for (const family of ["inherit", "serif", "sans-serif", "cursive", "Arial"]) {
    assert.equal(await advance(family, { fonts }), MONOSPACED, family);
  }
  assert.deepEqual(messages(await load('<text font-family="Arial">a</text>', { fonts })), [
    'font family "Arial" is not available, so "JetBrains Mono" is used (add it with the fonts option)',
  ]);
});

test("generic families go by the option, or else by the fonts' names", async () => {
  const files = [new Blob([await fontFile("jetbrains-mono")]), new Response(await fontFile("inter"))];
  const fonts = await Fonts.create(files, { cursive: "Inter" });
  const narrow = await advance("Inter", { fonts });
  assert.ok(narrow < 30);
  assert.equal(await advance("sans-serif", { fonts }), narrow);
  assert.equal(await advance("cursive", { fonts }), narrow);
  assert.equal(await advance("monospace", { fonts }), MONOSPACED);
});

test("a file that is no font is an error", async () => {
  await assert.rejects(Fonts.create([fontFile("inter"), new Uint8Array(99)]), { code: "parse", file: "files[1]" });
  await assert.rejects(Fonts.create(["inter.woff2"]), { code: "invalid_argument" });
});

test("a drawing keeps its fonts after they are disposed", async () => {
  const fonts = await Fonts.create([fontFile("inter")]);
  const drawing = await load("<text/>", { fonts });
  fonts.dispose();
  drawing.find("text").setText("Hi");
  assert.ok(drawing.find("text").bounds.width > 10);
  await assert.rejects(load("", { fonts }), { code: "disposed" });
});

test("a linked font is asked for in its first format alone", async () => {
  const resolve = resolverOf({ "a.woff2": fontFile("jetbrains-mono") });
  const style = "<style>@font-face { font-family: Web; src: url(a.woff2), url(a.ttf) }</style>";
  assert.equal(await advance("Web", { resolve }, style), MONOSPACED);
  assert.deepEqual(resolve.asked, ["a.woff2"]);
});

test("none of that, and no drawing without text, has loaded the last-resort font", async () => {
  await (await load('<circle r="1em"/><text> </text>')).render();
  assert.equal(lastResortLoads, 0);
});

test("a last-resort font that cannot be had is an error, and is tried again", async () => {
  const real = lastResortFile;
  lastResortFile = () => Promise.reject(new Error("offline"));
  await assert.rejects(load("<text>Hi</text>"), { code: "io", message: /offline.*init\(\{ lastResortFont \}\)/ });
  const drawing = await load("<text/>");
  drawing.find("text").setText("Hi");
  await assert.rejects(drawing.ready, { code: "io" });
  assert.equal(lastResortLoads, 2);
  lastResortFile = real;
});

test("an edit that needs the last-resort font gets it later, and it loads once", async () => {
  lastResortLoads = 0;
  const drawing = await load('<text y="15" font-size="20"/>', { fonts: await Fonts.create([fontFile("inter")]) });
  drawing.find("text").setText("█");
  const { pixels, width } = await drawing.render();
  assert.deepEqual([pixels[4 * (10 * width + 5) + 3], drawing.warnings], [255, []]);
  assert.equal(await advance("serif"), 28);
  assert.match(messages(await load("<text>\u{10fffd}</text>"))[0], /no font has it \(add one with the fonts option\)$/);
  assert.equal(lastResortLoads, 1);
});
