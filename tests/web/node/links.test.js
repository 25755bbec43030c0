import assert from "node:assert/strict";
import { test } from "node:test";

import { BLUE, CLEAR, drawnPixel, load, messages, png, RED, resolverOf, svg } from "./drawings.js";

const image = (url, x = 0) => `<image href="${url}" x="${x}" width="10" height="10"/>`;

test("without resolve nothing is fetched, and the warning says what to do", async (t) => {
  const fetch = t.mock.method(globalThis, "fetch", () => Promise.reject(new Error("no network in tests")));
  const embedded = `data:image/png;base64,${Buffer.from(await png(RED)).toString("base64")}`;
  const drawing = await load(image("https://example.invalid/a.png", 10) + image(embedded));
  assert.deepEqual(messages(drawing), [
    'image "https://example.invalid/a.png" not drawn: Druse fetches nothing itself (supply it with the resolve option)',
  ]);
  assert.deepEqual(await drawnPixel(drawing, 5, 5), RED);
  assert.equal(fetch.mock.callCount(), 0);
});

test("resolve is asked once for each URL, joined to the file that names it", async () => {
  const resolve = resolverOf({
    "https://example.invalid/css/a.css": "@import '../b.css?v=2';",
    "https://example.invalid/b.css?v=2": new Response("rect { fill: blue }"),
    "parts/icons.svg": new Blob([svg(`<g id="icon">${image("../../red.png")}</g>`)]),
    "../red.png": png(RED),
  });
  const drawing = await load(
    `<style>@import "https://example.invalid/css/a.css";</style><rect x="20" width="9" height="9"/>
     <use href="parts/icons.svg#icon"/><use href="parts/icons.svg#icon" x="10"/>`,
    { resolve },
  );
  assert.deepEqual(drawing.warnings, []);
  assert.deepEqual([await drawnPixel(drawing, 15, 5), await drawnPixel(drawing, 25, 5)], [RED, BLUE]);
  assert.deepEqual(resolve.asked, [
    "https://example.invalid/css/a.css",
    "parts/icons.svg",
    "https://example.invalid/b.css?v=2",
    "../red.png",
  ]);
});

test("links are awaited together", async () => {
  const file = await png(RED);
  const waiting = [];
  const resolve = () =>
    new Promise((arrive) => {
      if (waiting.push(arrive) === 3) for (const each of waiting) each(file);
    });
  const drawing = await load(image("a") + image("b", 10) + image("c", 20), { resolve });
  assert.deepEqual(await drawnPixel(drawing, 25, 5), RED);
});

test("a link that cannot be had is a warning with the cause", async () => {
  const answers = {
    refused: () => null,
    thrown: () => Promise.reject(new Error("offline")),
    absent: () => new Response("", { status: 404 }),
    number: () => 5,
  };
  const images = Object.keys(answers).map((url) => image(url));
  const drawing = await load(images.join(""), { resolve: (url) => answers[url]() });
  assert.deepEqual(messages(drawing), [
    'image "refused" not drawn: resolve() gave nothing for it',
    'image "thrown" not drawn: offline',
    'image "absent" not drawn: the server answered 404',
    'image "number" not drawn: what resolve() gives must be a string, bytes, a Blob or a Response, not 5',
  ]);
});

test("an SVG that is shown as an image reads nothing", async () => {
  const resolve = resolverOf({ "inner.svg": svg(image("secret.png")) });
  assert.match(messages(await load(image("inner.svg"), { resolve }))[0], /reads no files/);
  assert.deepEqual(resolve.asked, ["inner.svg"]);
});

test("the number, length and depth of links are bounded", async () => {
  const resolve = resolverOf({});
  const many = Array.from({ length: 9 }, (_, index) => image(index)).join("");
  await assert.rejects(load(many, { resolve, limits: { links: 3 } }), { code: "limit", message: /limits\.links\)$/ });
  assert.equal(resolve.asked.length, 3);

  let isCancelled = false;
  const endless = new ReadableStream({
    pull: (controller) => controller.enqueue(new Uint8Array(1000)),
    cancel: () => (isCancelled = true),
  });
  await assert.rejects(load(image("a"), { resolve: () => new Response(endless), limits: { bytes: 5000 } }), {
    code: "limit",
    message: "<memory>: past the limit of 5000 bytes (raise it with limits.bytes)",
  });
  assert.ok(isCancelled);

  const deeper = (url) => `@import "${url}x";`;
  const loading = load(`<style>${deeper("")}</style>`, { resolve: deeper });
  await assert.rejects(loading, { code: "limit", message: /in a row/ });
});

test("an edit's links arrive later, and elements and edits stay", async () => {
  const resolve = resolverOf({ "red.png": png(RED), "a.css": "@import 'b.css';", "b.css": "rect { fill: blue }" });
  const drawing = await load('<rect width="5" height="5"/>', { resolve });
  let changes = 0;
  drawing.subscribe(() => changes++);
  const [rect, inserted] = [drawing.find("rect"), drawing.root.insert(image("red.png", 10))];
  rect.setTransform({ a: 1, b: 0, c: 0, d: 1, e: 30, f: 0 });
  assert.deepEqual([inserted.bounds, resolve.asked, changes], [null, [], 2]);

  await drawing.ready;
  assert.deepEqual([inserted.bounds.x, drawing.warnings, changes], [10, [], 3]);
  drawing.root.insert("<style>@import 'a.css';</style>");
  assert.deepEqual([await drawnPixel(drawing, 31, 1), await drawnPixel(drawing, 15, 5)], [BLUE, RED]);
  assert.deepEqual(resolve.asked, ["red.png", "a.css", "b.css"]);
  assert.equal(drawing.find("rect"), rect);
});

test("a late file past a limit fails ready, and is left out", async () => {
  const resolve = resolverOf({ large: png(RED, 200), small: png(BLUE) });
  const drawing = await load("", { resolve, limits: { imagePixels: 20_000 } });
  const inserted = drawing.root.insert(image("large"));
  await assert.rejects(drawing.render(), { code: "limit", message: /limits\.imagePixels\)$/ });
  inserted.setAttribute("y", 1);
  assert.deepEqual(await drawnPixel(drawing, 5, 5), CLEAR);
  inserted.setAttribute("href", "small");
  assert.deepEqual(await drawnPixel(drawing, 5, 5), BLUE);
});

test("a drawing can be disposed while a link is on its way", async () => {
  const drawing = await load("", {
    resolve() {
      drawing.dispose();
      return png(RED);
    },
  });
  drawing.root.insert(image("a"));
  await assert.rejects(drawing.render(), { code: "disposed" });
});

test("disposing ends the wait for a link that never comes", async () => {
  const drawing = await load("", { resolve: () => new Promise(() => undefined) });
  drawing.root.insert(image("a"));
  const rendering = drawing.render();
  drawing.dispose();
  await assert.rejects(rendering, { code: "disposed" });
});

test("the limit of a call inside resolve() is only that link's failure", async () => {
  const drawing = await load(image("a"), { resolve: () => load("<g/>", { limits: { elements: 1 } }) });
  assert.match(messages(drawing).join(), /^image "a" not drawn: past the limit of 1 elements/);
});
