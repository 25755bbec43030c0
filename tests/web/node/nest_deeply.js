// For limits.test.js: loads, draws, hits, edits and saves each kind of deep drawing, at and past the default limit.

import { DruseError, Scene } from "#druse";

import { DEEP_DRAWINGS } from "./deep_drawings.js";
import { load } from "./drawings.js";

async function use(body) {
  try {
    const drawing = await load(body);
    await drawing.render();
    drawing.elementsAt(1, 1);
    drawing.root.setAttribute("stroke-width", 2);
    drawing.root.text.concat(drawing.toSvg(), drawing.root.bounds);
    drawing.dispose();
    return "drawn";
  } catch (error) {
    if (error instanceof DruseError) return error.code;
    throw error;
  }
}

/** A scene has no limit of its own on nesting. */
async function useScene(depth) {
  const scene = await Scene.create();
  for (let level = 0, group = scene.root; level < depth; level++) {
    const content = scene.addPattern();
    group.addShape("M0 0H4V4H0z", { fill: { type: "pattern", content, width: 4, height: 4 } });
    group = content;
  }
  return scene.render({ width: 4, height: 4 }).then(() => "drawn", (error) => error.code ?? error.name);
}

const outcomes = { scenes: { deepest: (await useScene(500)) === "drawn" ? 500 : 0, beyond: await useScene(3000) } };
for (const [kind, body] of Object.entries(DEEP_DRAWINGS)) {
  // A link of a chain counts from one to three levels.
  let deepest = 0;
  for (const depth of [186, 93, 62]) if (!deepest && (await use(body(depth))) === "drawn") deepest = depth;
  outcomes[kind] = { deepest, beyond: await use(body(3000)) };
}
console.log(JSON.stringify(outcomes));
