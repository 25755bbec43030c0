// Draws on the OffscreenCanvas that it is sent, and then edits the drawing without asking for a frame.

import { CanvasView, drawnBy, faultsIn, next, parse, pictureOf, PLAIN } from "./page.js";

onmessage = async ({ data: { canvas, backend } }) => {
  try {
    const view = Object.assign(await CanvasView.create(canvas, { backend }), { errors: [] });
    view.content = await parse(PLAIN);
    await drawnBy(view, backend);
    const faults = faultsIn(pictureOf(view), false);
    view.content.find("#box").setFill("blue");
    const { frame } = await next(view, "frame");
    postMessage({ faults, backend: frame.backend });
  } catch (error) {
    postMessage({ error: error.stack });
  }
};
