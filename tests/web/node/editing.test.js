import assert from "node:assert/strict";
import { test } from "node:test";

import { parse } from "#druse";

import { BLUE, CLEAR, drawnPixel, load, messages, RED } from "./drawings.js";

const SHAPES = `<style>.hot { fill: red }</style>
<g id="group"><rect id="a" width="10" height="10" fill="blue"/>
<rect id="b:1" x="5" y="5" width="10" height="10" fill="lime"/></g>`;

const ids = (elements) => elements.map(({ id }) => id);

test("an element is the same object however it is found", async () => {
  const drawing = await load(SHAPES);
  const [a, b] = drawing.findAll("rect");
  assert.deepEqual([a.tag, a.id, a.line, b.line, drawing.root.id], ["rect", "a", 2, 3, ""]);
  for (const same of [drawing.find("#a"), drawing.find("g > *"), b.parent.children[0], drawing.elementAt(1, 1)]) {
    assert.equal(same, a);
  }
  assert.equal(drawing.findId("b:1"), b);
  assert.equal(a.parent.parent, drawing.root);
  assert.deepEqual([drawing.root.parent, drawing.find("circle"), drawing.findId("c")], [null, null, null]);
  assert.throws(() => drawing.find("rect["), { code: "invalid_argument", message: /not a CSS selector/ });
});

test("attributes, styles and classes are read, drawn and saved", async () => {
  const drawing = await load(SHAPES);
  const a = drawing.find("#a");
  a.setAttribute("x", 20);
  a.setClass("hot");
  assert.deepEqual([a.getAttribute("x"), a.getAttribute("y"), a.hasClass("hot")], ["20", null, true]);
  assert.deepEqual(a.bounds, { x: 20, y: 0, width: 10, height: 10 });
  assert.deepEqual([await drawnPixel(drawing, 1, 1), await drawnPixel(drawing, 21, 1)], [CLEAR, RED]);
  a.setStyle("fill", "blue");
  assert.equal(a.getStyle("fill"), "blue");
  assert.deepEqual(await drawnPixel(await parse(drawing.toSvg()), 21, 1), BLUE);

  a.removeStyle("fill");
  a.setClass("hot", false);
  a.removeAttribute("x");
  assert.equal(drawing.toSvg(), (await load(SHAPES)).toSvg());
});

test("typed setters move and colour an element", async () => {
  const drawing = await load(SHAPES);
  const a = drawing.find("#a");
  a.setTransform({ a: 1, b: 0, c: 0, d: 1, e: 25, f: 5 });
  a.setFill("red");
  a.setAttribute("stroke-width", 4);
  a.setStroke("#00f");
  assert.deepEqual([await drawnPixel(drawing, 30, 10), await drawnPixel(drawing, 24, 10)], [RED, BLUE]);
  a.setOpacity(0.2);
  assert.deepEqual(await drawnPixel(await parse(drawing.toSvg()), 30, 10), [255, 0, 0, 51]);
});

test("elements are inserted, moved and removed", async () => {
  const drawing = await load(SHAPES);
  const group = drawing.find("g");
  const [a, b] = group.children;
  const c = group.insert('<rect id="c" width="9" height="9" fill="red"/>', b);
  assert.deepEqual([ids(group.children), c.line], [["a", "c", "b:1"], 0]);
  assert.deepEqual(await drawnPixel(drawing, 1, 1), RED);
  c.moveTo(drawing.root, group);
  assert.deepEqual(await drawnPixel(drawing, 1, 1), BLUE);

  group.remove();
  assert.deepEqual(await drawnPixel(drawing, 1, 1), RED);
  assert.deepEqual([a.isConnected, c.isConnected], [false, true]);
  assert.throws(() => a.tag, { code: "invalid_argument", message: "the element has been removed" });
  assert.throws(() => drawing.root.insert("<g/>", a), { message: "the element has been removed" });
});

test("text stays text", async () => {
  const drawing = await load("<desc>one <b>two</b></desc>");
  const desc = drawing.find("desc");
  assert.equal(desc.text, "one two");
  desc.setText("<rect/> & 🗺");
  assert.deepEqual(desc.children, []);
  assert.equal((await parse(drawing.toSvg())).description, "<rect/> & 🗺");
});

test("an edit that is refused changes nothing, and an invalid value is a warning", async () => {
  const drawing = await load(SHAPES);
  const [a, saved] = [drawing.find("#a"), drawing.toSvg()];
  const foreign = (await load(SHAPES)).root;
  const refused = [
    () => a.setAttribute("a b", "1"),
    () => a.setAttribute("x", NaN),
    () => a.setAttribute("x"),
    () => a.setStyle("fill", "red; stroke: red"),
    () => a.setFill("reddish"),
    () => a.setTransform({ a: 1 }),
    () => a.moveTo(foreign),
    () => a.parent.moveTo(a),
    () => drawing.root.remove(),
  ];
  for (const edit of refused) assert.throws(edit, { name: "DruseError", code: "invalid_argument" }, String(edit));
  assert.throws(() => a.insert("<g>\n<a></g>"), { code: "parse", line: 2 });
  assert.equal(drawing.toSvg(), saved);

  a.setAttribute("width", "wide");
  assert.match(messages(drawing).join(), /width "wide" is invalid/);
});

test("subscribers hear of each edit", async () => {
  const drawing = await load(SHAPES);
  let calls = 0;
  const unsubscribe = drawing.subscribe(() => calls++);
  drawing.find("#a").setOpacity(0.5);
  drawing.seek(1);
  assert.equal(drawing.duration, 0);
  unsubscribe();
  drawing.find("#a").remove();
  assert.equal(calls, 2);
});

test("hit tests find elements at a point and in a box, and follow edits", async () => {
  const drawing = await load(`${SHAPES}<use id="copy" href="#a" x="30"/>`);
  assert.deepEqual(ids(drawing.elementsAt(7, 7)), ["b:1", "a"]);
  assert.equal(drawing.elementAt(35, 5).id, "copy");
  assert.equal(drawing.elementAt(17, 7), null);
  assert.equal(drawing.elementAt(17, 7, { tolerance: 2.5 }).id, "b:1");
  assert.equal(drawing.elementAt(28, 28, { transform: { a: 2, b: 0, c: 0, d: 2, e: 0, f: 0 } }).id, "b:1");

  const box = { x: -1, y: -1, width: 13, height: 13 };
  assert.deepEqual(ids(drawing.elementsIn(box)), ["b:1", "a"]);
  assert.deepEqual(ids(drawing.elementsIn(box, { rule: "contains" })), ["a"]);
  drawing.findId("b:1").remove();
  assert.equal(drawing.elementAt(7, 7).id, "a");
});

test("a disposed drawing and its elements throw", async () => {
  const drawing = await load(SHAPES);
  const a = drawing.find("#a");
  drawing[Symbol.dispose]();
  drawing.dispose();
  const uses = [() => drawing.width, () => drawing.root, () => drawing.seek(0), () => a.tag, () => a.setOpacity(1)];
  for (const use of uses) assert.throws(use, { code: "disposed", message: "this Drawing has been disposed" });
  await assert.rejects(drawing.render(), { code: "disposed" });
  assert.equal(a.isConnected, false);
});
