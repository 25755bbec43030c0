// Wraps the calls that set state: to keep track of it, to hide a trial's changes from the page, and to repeat them
// along with the draws. Some run thousands of times a frame, so each has one wrapper, which allocates nothing.

import { GPU_DISJOINT, TIME_ELAPSED } from "../../webgl_queries.js";
import { CLEAR_SETTINGS } from "./canvas_buffer.js";
import type { Context, Contexts } from "./context.js";
import { type Gl, GL } from "./natives.js";
import type { Programs } from "./programs.js";

type Listener = (context: Context, ...parameters: never[]) => void;

const UNIFORM = /^uniform(Matrix)?\d/;
/** Making one of these twice in a row changes nothing. */
const REPEATABLE =
  /^(activeTexture|bind(Buffer|Sampler|Texture|VertexArray)|blend|cullFace|depth(Func|Range)|frontFace|polygonOffset|stencil|useProgram|vertexAttrib|(enable|disable)(VertexAttribArray)?$)/;

export function textureSlot({ activeUnit }: Context, binding: number): number {
  const isFace = binding >= GL.TEXTURE_CUBE_MAP_POSITIVE_X && binding <= GL.TEXTURE_CUBE_MAP_NEGATIVE_Z;
  return activeUnit * 0x10000 + (isFace ? GL.TEXTURE_CUBE_MAP : binding);
}

function setCapability(context: Context, capability: number, enabled: boolean): void {
  if (capability === GL.SCISSOR_TEST) context.region.noteScissorTest(enabled);
  else if (capability === GL.RASTERIZER_DISCARD) context.discards = enabled;
}

function noteBlending(context: Context): void {
  context.restoreBlending = undefined;
}

/** A page may fill the same array again before it draws. */
function copied(value: unknown): unknown {
  return typeof value === "object" && value !== null && "slice" in value ? (value as unknown[]).slice() : value;
}

function wrapRepeatable(contexts: Contexts, name: keyof Gl, listener: Listener | undefined): void {
  contexts.intercept(
    name,
    (original) =>
      function (...parameters) {
        listener?.(contexts.of(this), ...parameters);
        for (let extra = contexts.frame?.trial.draw_factor ?? 1; extra > 1; extra--) original.apply(this, parameters);
        original.apply(this, parameters);
      },
  );
}

/** Uniforms are set again after each extra draw, so that the driver has as much to do for it as for the real one. */
function wrapUniform(contexts: Contexts, name: keyof Gl): void {
  contexts.intercept(
    name,
    (original) =>
      function (...parameters) {
        original.apply(this, parameters);
        if ((contexts.frame?.trial.draw_factor ?? 1) === 1) return;
        const context = contexts.of(this);
        const call = parameters.map(copied);
        if (contexts.drawing(context)) context.uniformCalls.push(() => void Reflect.apply(original, this, call));
      },
  );
}

function wrapQueries(contexts: Contexts): void {
  const countsSamples = (target: unknown) =>
    target === GL.ANY_SAMPLES_PASSED || target === GL.ANY_SAMPLES_PASSED_CONSERVATIVE;
  contexts.intercept(
    "beginQuery",
    (original) =>
      function (...parameters: unknown[]) {
        const [target, query] = parameters;
        const context = contexts.of(this);
        const { timers } = context;
        if (countsSamples(target)) context.occlusionQueries++;
        if (target === TIME_ELAPSED && !timers.calling && !timers.pageQuery && query instanceof WebGLQuery) {
          timers.pageQuery = query;
          if (timers.active) {
            timers.runEmpty(query);
            return;
          }
        }
        Reflect.apply(original, this, parameters);
      },
  );
  contexts.intercept(
    "endQuery",
    (original) =>
      function (...parameters: unknown[]) {
        const context = contexts.of(this);
        const { timers } = context;
        if (countsSamples(parameters[0])) context.occlusionQueries = Math.max(context.occlusionQueries - 1, 0);
        if (parameters[0] === TIME_ELAPSED && !timers.calling) {
          timers.pageQuery = null;
          if (timers.active) return;
        }
        Reflect.apply(original, this, parameters);
      },
  );
  contexts.intercept(
    "getQuery",
    (original) =>
      function (...parameters: unknown[]) {
        const { timers } = contexts.of(this);
        const hidden = timers.active && parameters[0] === TIME_ELAPSED && parameters[1] === GL.CURRENT_QUERY;
        return hidden ? timers.pageQuery : (Reflect.apply(original, this, parameters) as unknown);
      },
  );
  contexts.intercept(
    "getParameter",
    (original) =>
      function (...parameters: unknown[]) {
        const value: unknown = Reflect.apply(original, this, parameters);
        if (parameters[0] === GPU_DISJOINT && value) contexts.of(this).timers.sawDisjoint = true;
        return value;
      },
  );
  contexts.observe("deleteQuery", ({ timers }, query: unknown) => {
    if (query === timers.pageQuery) timers.pageQuery = null;
  });
}

function wrapFramebuffers(contexts: Contexts): void {
  for (const name of ["bindFramebuffer", "deleteFramebuffer"] as const) {
    contexts.observe(name, ({ targets }) => {
      targets.rebind();
    });
  }
  type Image = object | null;
  contexts.observe("framebufferRenderbuffer", ({ targets }, binding: number, point: number, _kind, image: Image) => {
    targets.attach(binding, point, image);
  });
  contexts.observe(
    "framebufferTexture2D",
    ({ targets }, binding: number, point: number, face: number, image: Image, level: number) => {
      targets.attach(binding, point, image, level, face);
    },
  );
  contexts.observe(
    "framebufferTextureLayer",
    ({ targets }, binding: number, point: number, image: Image, level: number, layer: number) => {
      targets.attach(binding, point, image, level, layer);
    },
  );
}

export function wrapState(contexts: Contexts, programs: Programs): void {
  const listeners: Partial<Record<string, Listener>> = {
    activeTexture: (context, unit: number) => (context.activeUnit = unit - GL.TEXTURE0),
    bindTexture: (context, binding: number, texture: WebGLTexture | null) =>
      context.textures.set(textureSlot(context, binding), texture),
    enable(context, capability: number) {
      setCapability(context, capability, true);
    },
    disable(context, capability: number) {
      setCapability(context, capability, false);
    },
    useProgram(context, handle: WebGLProgram | null) {
      const program = programs.of(handle);
      if (program === context.program) return;
      context.program = program;
      context.uniformCalls.length = 0;
      if (program && contexts.frame) contexts.frame.counters.pipeline_switches++;
    },
  };
  for (const name of Object.keys(GL.prototype) as (keyof Gl)[]) {
    if (UNIFORM.test(name)) wrapUniform(contexts, name);
    else if (REPEATABLE.test(name)) wrapRepeatable(contexts, name, name.startsWith("blend") ? noteBlending : listeners[name]);
  }

  for (const name of ["viewport", "scissor"] as const) {
    contexts.observe(name, ({ region }, x: number, y: number, width: number, height: number) => {
      region.noteRectangle(name, x, y, width, height);
    });
  }
  for (const name of ["getParameter", "isEnabled"] as const) {
    contexts.observe(name, ({ region }, asked: number) => {
      if (asked === GL.VIEWPORT || asked === GL.SCISSOR_BOX || asked === GL.SCISSOR_TEST) region.restore();
    });
  }
  for (const name of CLEAR_SETTINGS) {
    contexts.observe(name, ({ canvasBuffer }, ...parameters) => (canvasBuffer.settings[name] = parameters));
  }
  contexts.observe("beginTransformFeedback", (context) => (context.feedback = true));
  contexts.observe("endTransformFeedback", (context) => (context.feedback = false));
  wrapFramebuffers(contexts);
  wrapQueries(contexts);
}
