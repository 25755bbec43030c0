// Wraps the calls that touch pixels: draws, clears, blits and reads.

import { scaled } from "../rectangles.js";
import { wrap } from "../wrap.js";
import type { Context, Contexts, Method } from "./context.js";
import { CONTEXT_DRAWS, type DrawForm, EXTENSION_DRAWS, firstPrimitive, hasItems, thinned } from "./draw_calls.js";
import { LayerCounts } from "./layer_counts.js";
import { GL } from "./natives.js";
import { drawSpeck } from "./speck.js";

const CLEARED_BITS: Partial<Record<number, number>> = {
  [GL.COLOR]: GL.COLOR_BUFFER_BIT,
  [GL.DEPTH]: GL.DEPTH_BUFFER_BIT,
  [GL.STENCIL]: GL.STENCIL_BUFFER_BIT,
  [GL.DEPTH_STENCIL]: GL.DEPTH_BUFFER_BIT | GL.STENCIL_BUFFER_BIT,
};

/** `self` is the context or the extension that was called. */
function draw(contexts: Contexts, context: Context, form: DrawForm, original: Method, self: unknown, call: unknown[]) {
  if (!context.lost) contexts.draws++;
  context.hasDrawn = true;
  const { program } = context;
  const drawing = program && contexts.drawing(context);
  if (!drawing) return void Reflect.apply(original, self, call);

  const element = drawing.beginDraw(program, call[0] as number);
  const { counters } = drawing.frame;
  const { density, draw_factor: factor } = drawing.trial;
  if (element.countsLayers && hasItems(form, call, element)) {
    (drawing.layers ??= new LayerCounts(context)).add(element, call[0], () => void Reflect.apply(original, self, call));
  }
  if (element.off) {
    context.uniformCalls.length = 0;
  } else if (density === 1 && factor === 1) {
    counters.draw_calls++;
    Reflect.apply(original, self, call);
  } else {
    for (let extra = 1; extra < factor && !context.feedback; extra++) {
      if (context.drawsSpecks && !program.deleted) drawSpeck(context);
      else context.region.during("none", () => void Reflect.apply(original, self, firstPrimitive(form, call)));
      for (const setUniform of context.uniformCalls) setUniform();
      counters.draw_calls++;
    }
    context.uniformCalls.length = 0;
    // Feedback is appended, so a gap in it would move a simulation's state about in its buffer for good.
    const whole = density === 1 || (context.feedback && element.surveyedDraws > 1);
    for (const part of whole ? [call] : thinned(form, call, element, density, context.feedback)) {
      counters.draw_calls++;
      Reflect.apply(original, self, part);
    }
  }
  element.draws++;
}

function wrapExtensions(contexts: Contexts): void {
  const owners = new WeakMap<object, WebGL2RenderingContext>();
  const wrapped = new WeakSet();
  const wrapExtension = (prototype: Record<string, Method>) => {
    wrapped.add(prototype);
    for (const [name, form] of Object.entries(EXTENSION_DRAWS)) {
      wrap(
        prototype,
        name,
        (original) =>
          function (...call) {
            const gl = owners.get(this);
            if (gl) draw(contexts, contexts.of(gl), form, original, this, call);
            else original.apply(this, call);
          },
      );
    }
  };
  contexts.intercept(
    "getExtension",
    (original) =>
      function (...parameters) {
        const extension = original.apply(this, parameters) as object | null;
        if (!extension) return extension;
        owners.set(extension, this);
        const prototype = Object.getPrototypeOf(extension) as Record<string, Method>;
        if (!wrapped.has(prototype)) wrapExtension(prototype);
        return extension;
      },
  );
}

/** The two corners of a blit's rectangle, which may be in either order. */
function scaledCorners(corners: number[], scale: number): number[] {
  const [x0 = 0, y0 = 0, x1 = 0, y1 = 0] = corners;
  const [x, y, width, height] = scaled([Math.min(x0, x1), Math.min(y0, y1), Math.abs(x1 - x0), Math.abs(y1 - y0)], scale);
  return [x0 > x1 ? x + width : x, y0 > y1 ? y + height : y, x0 > x1 ? x : x + width, y0 > y1 ? y : y + height];
}

export function wrapDraws(contexts: Contexts): void {
  for (const [name, form] of Object.entries(CONTEXT_DRAWS)) {
    contexts.intercept(
      name as keyof typeof CONTEXT_DRAWS,
      (original) =>
        function (...call) {
          draw(contexts, contexts.of(this), form, original, this, call);
        },
    );
  }
  wrapExtensions(contexts);

  contexts.observe("clear", (context, mask: number) => contexts.drawing(context)?.beginClear(mask));
  for (const name of ["clearBufferfv", "clearBufferiv", "clearBufferuiv", "clearBufferfi"] as const) {
    contexts.observe(name, (context, buffer: number, drawBuffer: number) =>
      contexts.drawing(context)?.beginClear(CLEARED_BITS[buffer] ?? 0, drawBuffer),
    );
  }
  contexts.intercept(
    "blitFramebuffer",
    (original) =>
      function (...call: number[]) {
        const drawing = contexts.drawing(contexts.of(this));
        const scale = drawing ? drawing.beginBlit()?.scale : 1;
        if (scale === undefined) return;
        if (scale !== 1) call.splice(0, 8, ...scaledCorners(call, scale), ...scaledCorners(call.slice(4), scale));
        Reflect.apply(original, this, call);
      },
  );
  for (const name of ["readPixels", "copyTexImage2D", "copyTexSubImage2D", "copyTexSubImage3D"] as const) {
    contexts.observe(name, ({ drawing, targets }) => drawing?.survey?.unread.noteRead(targets.readTarget()));
  }
}
