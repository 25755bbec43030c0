// A trial's extra draw, for a software driver. There a draw that reaches no pixel skips about half of the fixed work of
// a small real one, so this one reaches a single pixel, and discards it.

import type { Context } from "./context.js";
import { GL } from "./natives.js";

const SOURCES = [
  [GL.VERTEX_SHADER, "void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0, 1); }"],
  [GL.FRAGMENT_SHADER, "void main() { if (gl_FragCoord.w > 0.0) discard; }"],
] as const;

const programs = new WeakMap<Context, WebGLProgram>();

function link({ native }: Context): WebGLProgram {
  const program = native.createProgram();
  for (const [type, source] of SOURCES) {
    const shader = native.createShader(type);
    if (!shader) continue;
    native.shaderSource(shader, `#version 300 es\n${source}`);
    native.compileShader(shader);
    native.attachShader(program, shader);
  }
  native.linkProgram(program);
  return program;
}

/** It needs WebGL 2, and a current program that has not been deleted, since that would end with its use. */
export function drawSpeck(context: Context): void {
  const { native } = context;
  const program = programs.get(context) ?? link(context);
  programs.set(context, program);
  const current = native.getParameter(GL.CURRENT_PROGRAM) as WebGLProgram;
  native.useProgram(program);
  // Without this, a shader that has no outputs is an error.
  native.colorMask(false, false, false, false);
  context.region.during("one", () => {
    native.drawArrays(GL.TRIANGLES, 0, 3);
  });
  Reflect.apply(native.colorMask, undefined, context.canvasBuffer.settings.colorMask);
  native.useProgram(current);
}
