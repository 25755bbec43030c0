import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { DruseError, parse } from "#druse";

import { BLUE, CLEAR, drawnPixel, load, messages, RED, svg } from "./drawings.js";

const TITLED = svg("<title>Zoë 🗺</title>");

test("a source is text, bytes, a Blob, a Response or a promise of one", async () => {
  const bytes = new TextEncoder().encode(TITLED);
  const sources = [
    TITLED,
    `\ufeff${TITLED}`,
    bytes,
    bytes.buffer,
    Buffer.from(`junk${TITLED}`).subarray(4),
    gzipSync(bytes),
    Buffer.from(`\ufeff${TITLED}`, "utf16le"),
    new Blob([bytes]),
    new Response(bytes),
    Promise.resolve(new Response(TITLED)),
  ];
  for (const source of sources) assert.equal((await parse(source)).title, "Zoë 🗺");
});

test("a declared encoding counts for bytes, and not for text", async () => {
  for (const encoding of ["ISO-8859-1", "UTF-16", "Shift_JIS"]) {
    assert.equal((await parse(`<?xml version="1.0" encoding="${encoding}"?>${TITLED}`)).title, "Zoë 🗺");
  }
  const latin = Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?>${svg("<title>Zoë</title>")}`, "latin1");
  assert.equal((await parse(latin)).title, "Zoë");
});

test("malformed XML is an error with its place", async () => {
  const error = await parse(new File(["<svg>\n<g></svg>"], "map.svg")).catch((thrown) => thrown);
  assert.ok(error instanceof DruseError && error instanceof Error);
  assert.deepEqual([error.code, error.file, error.line], ["parse", "map.svg", 2]);
  assert.ok(error.column > 1);
  assert.equal(error.message, `map.svg:2:${error.column}: ${error.reason}`);
});

test("a source that cannot be read is an error", async () => {
  await assert.rejects(parse(new Response(TITLED, { status: 404 }), { name: "a.svg" }), {
    code: "io",
    message: "a.svg: the server answered 404",
  });
  await assert.rejects(parse(Promise.reject(new TypeError("offline"))), { code: "io", reason: "offline" });
  await assert.rejects(parse(Promise.reject(AbortSignal.abort().reason)), { code: "cancelled" });
  await assert.rejects(parse("maps/city.svg"), { code: "invalid_argument", message: /not its name/ });
  for (const source of [undefined, null, 5, {}]) await assert.rejects(parse(source), { code: "invalid_argument" });
});

test("a wrong option is refused by its name", async () => {
  const cases = [{ dpi: 0 }, { size: 3 }, { time: -1 }, { fonts: [] }, { languages: "en" }, { colorScheme: "grey" }];
  for (const options of cases) {
    await assert.rejects(load("", options), { code: "invalid_argument", message: new RegExp(Object.keys(options)[0]) });
  }
});

test("a warning has its place, and says whether content is missing", async () => {
  const drawing = await load("\n<blink/>\n<rect width='wide'/>", { name: "a.svg" });
  assert.deepEqual(
    drawing.warnings.map(({ file, line, notDrawn }) => [file, line, notDrawn]),
    [
      ["a.svg", 2, true],
      ["a.svg", 3, false],
    ],
  );
});

test("a drawing has its page, title and description", async () => {
  const body = "<g><title>No</title></g><title> A\n map </title><desc>Of <b>Ohio</b></desc>";
  const drawing = await parse(svg(body, 'width="1in" height="2em" viewBox="10 0 100 20"'), { dpi: 200, fontSize: 20 });
  assert.deepEqual([drawing.width, drawing.height], [200, 40]);
  assert.deepEqual(drawing.userTransform, { a: 2, b: 0, c: 0, d: 2, e: -20, f: 0 });
  assert.deepEqual([drawing.title, drawing.description, drawing.find("g").title], ["A map", "Of Ohio", "No"]);
  assert.equal((await load("")).title, "");
});

test("options choose the language, colour scheme, style sheet and element", async () => {
  const rect = (attributes) => `<rect width="40" height="20" ${attributes}/>`;
  const cases = [
    [`<switch>${rect('systemLanguage="de" fill="red"')}${rect('fill="blue"')}</switch>`, { languages: ["de"] }],
    [rect('fill="light-dark(blue, red)" style="color-scheme: light dark"'), { colorScheme: "dark" }],
    [rect('fill="blue"'), { stylesheet: "rect { fill: red }" }],
    [rect('id="only" fill="red"') + rect('fill="blue"'), { onlyId: "only" }],
  ];
  for (const [body, options] of cases) {
    assert.deepEqual(await drawnPixel(await load(body), 5, 5), BLUE, body);
    assert.deepEqual(await drawnPixel(await load(body, options), 5, 5), RED, body);
  }
});

test("seamless shapes let no background through, and crisp ones are not smoothed", async () => {
  const halves = '<g fill="red"><rect width="10.5" height="20"/><rect x="10.5" width="9.75" height="20"/></g>';
  const drawing = await load(halves);
  assert.ok((await drawnPixel(drawing, 10, 5))[3] < 200);
  drawing.find("g").setSeamless();
  assert.equal(drawing.find("g").seamless, true);
  assert.deepEqual(await drawnPixel(drawing, 10, 5), RED);
  assert.deepEqual(await drawnPixel(await load(halves, { seamless: true }), 10, 5), RED);
  assert.deepEqual(await drawnPixel(await load(halves, { crispShapes: true }), 20, 5), CLEAR);
});

test("animation is played by seek() or the time option, and never saved", async () => {
  const moving = (repeats) =>
    `<rect width="5" height="5"><animate attributeName="x" from="0" to="20" dur="2s" repeatCount="${repeats}"/></rect>`;
  const drawing = await load(moving("indefinite"));
  assert.match(messages(drawing)[0], /\(choose a moment with the time option\)$/);
  assert.deepEqual([drawing.duration, drawing.endless], [2, true]);
  drawing.seek(2.5);
  assert.equal(drawing.find("rect").bounds.x, 5);
  assert.ok(drawing.toSvg().includes(svg(moving("indefinite"))));

  const timed = await load(moving(3), { time: 1 });
  assert.deepEqual([timed.find("rect").bounds.x, timed.duration, timed.endless], [10, 6, false]);
});

test("what only resembles an argument is refused as such", async () => {
  const invalid = { code: "invalid_argument" };
  const request = new Request("http://localhost/", { method: "POST", body: "<svg/>" });
  for (const source of [request, { stream: {} }, "https://localhost/a.svg?v=2", "data:image/svg+xml,<svg/>"]) {
    await assert.rejects(parse(source), invalid);
  }
  await assert.rejects(parse("<svg/>", { languages: new Array(1) }), invalid);
  const drawing = await parse("<svg/>");
  assert.throws(() => drawing.subscribe(), invalid);
});
