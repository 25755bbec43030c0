import assert from "node:assert/strict";
import { test } from "node:test";

test("a server can import the element, and extend it", async () => {
  const { DruseView } = await import("#druse/element");
  assert.ok(class extends DruseView {}.observedAttributes.includes("src"));
});
