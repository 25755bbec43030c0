// The frame of plants.js in plain WebGL2.

import "./webgl_timers.js";
import { canvas, cells, draws, layers, octaves, spriteSize, triangles } from "./plants.js";

const gl = canvas.getContext("webgl2", { antialias: false, depth: false });

function program(name, vertex, fragment) {
  const linked = gl.createProgram();
  for (const [type, body] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, `#version 300 es\n#define SHADER_NAME ${name}\nprecision highp float;\n${body}`);
    gl.compileShader(shader);
    gl.attachShader(linked, shader);
  }
  gl.linkProgram(linked);
  if (!gl.getProgramParameter(linked, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(linked));
  return linked;
}

function target(unit) {
  const texture = gl.createTexture();
  gl.activeTexture(gl.TEXTURE0 + unit);
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, canvas.width, canvas.height);
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  return framebuffer;
}

const COVER = `out vec2 uv;
void main() {
  uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
  gl_Position = vec4(uv * 2.0 - 1.0, 0, 1);
}`;
const GRID = `out vec2 uv;
void main() {
  int cell = gl_VertexID / 6, corner = gl_VertexID % 6 - (gl_VertexID % 6 > 2 ? 2 : 0);
  uv = vec2(cell % ${cells} + (corner & 1), cell / ${cells} + (corner >> 1)) / float(${cells});
  gl_Position = vec4(uv * 2.0 - 1.0, 0, 1);
}`;
const ground = program("ground", cells > 0 ? GRID : COVER, `in vec2 uv; uniform int octaves; out vec4 color;
void main() {
  vec2 p = uv * 6.0;
  for (int i = 0; i < octaves; i++) p += 0.1 * sin(p.yx * 1.7 + float(i));
  color = vec4(0.3 + 0.2 * sin(p), 0.4, 1);
}`);
const sprites = program("sprites", `uniform float size, first; out vec2 corner;
void main() {
  float item = first + float(gl_VertexID / 3 + gl_InstanceID);
  corner = vec2(gl_VertexID % 3 == 1, gl_VertexID % 3 == 2);
  gl_Position = vec4(fract(item * vec2(0.7549, 0.5698)) * 1.8 - 0.9 + (corner - 0.33) * size, 0, 1);
}`, `in vec2 corner; out vec4 color;
void main() { color = vec4(corner, 1, 1) * 0.3; }`);
const compose = program("compose", COVER, `in vec2 uv; uniform sampler2D below, above; out vec4 color;
void main() {
  vec4 top = texture(above, uv);
  color = top + (1.0 - top.a) * texture(below, uv);
}`);

const targets = [target(0), target(1), null];
const [size, first] = ["size", "first"].map((name) => gl.getUniformLocation(sprites, name));
gl.useProgram(ground);
gl.uniform1i(gl.getUniformLocation(ground, "octaves"), octaves);
gl.useProgram(compose);
gl.uniform1i(gl.getUniformLocation(compose, "above"), 1);
gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
gl.viewport(0, 0, canvas.width, canvas.height);

function beginPass(index, shader) {
  gl.bindFramebuffer(gl.FRAMEBUFFER, targets[index]);
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.useProgram(shader);
}

function drawSprites() {
  gl.uniform1f(size, spriteSize);
  if (layers > 0) gl.drawArraysInstanced(gl.TRIANGLES, 0, 3, layers);
  else if (draws === 0) gl.drawArrays(gl.TRIANGLES, 0, 3 * (triangles || 6));
  for (let i = 0; i < draws; i++) {
    gl.uniform1f(first, i);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }
}

function frame() {
  beginPass(0, ground);
  gl.drawArrays(gl.TRIANGLES, 0, 6 * cells * cells || 3);
  beginPass(1, sprites);
  gl.enable(gl.BLEND);
  drawSprites();
  gl.disable(gl.BLEND);
  beginPass(2, compose);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  requestAnimationFrame(frame);
}
requestAnimationFrame(frame);
