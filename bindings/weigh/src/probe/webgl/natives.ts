// The browser's own methods, as they were before the probe or the page wrapped any. What the probe changes through
// them is hidden from the page's wrappers, some of which cache the state that they see.

const NAMES = [
  "attachShader",
  "beginQuery",
  "bindBuffer",
  "bindFramebuffer",
  "bindTexture",
  "blendColor",
  "blendEquationSeparate",
  "blendFuncSeparate",
  "clear",
  "clearColor",
  "clearDepth",
  "colorMask",
  "compileShader",
  "createFramebuffer",
  "createProgram",
  "createShader",
  "createTexture",
  "deleteFramebuffer",
  "deleteTexture",
  "depthMask",
  "disable",
  "drawArrays",
  "enable",
  "endQuery",
  "flush",
  "framebufferTexture2D",
  "getAttachedShaders",
  "getContextAttributes",
  "getExtension",
  "getFramebufferAttachmentParameter",
  "getParameter",
  "isContextLost",
  "isEnabled",
  "linkProgram",
  "pixelStorei",
  "readBuffer",
  "readPixels",
  "scissor",
  "shaderSource",
  "texImage2D",
  "texStorage2D",
  "useProgram",
  "viewport",
] as const;

/** A context of either version. One of WebGL 1 is never asked for what it lacks. */
export type Gl = WebGL2RenderingContext;
export type Natives = Pick<Gl, (typeof NAMES)[number]>;

/** The constants of both versions. */
export const GL = WebGL2RenderingContext;
export const PROTOTYPES = [GL.prototype, WebGLRenderingContext.prototype as Gl];

const [WEBGL2, WEBGL1] = PROTOTYPES.map((prototype) =>
  NAMES.map((name) => [name, Reflect.get(prototype, name) as (() => unknown) | undefined] as const),
);

export function isWebGl2(gl: object): boolean {
  return gl instanceof GL;
}

export function nativesOf(gl: Gl): Natives {
  const methods = (isWebGl2(gl) ? WEBGL2 : WEBGL1) ?? [];
  return Object.fromEntries(methods.map(([name, method]) => [name, method?.bind(gl)])) as unknown as Natives;
}
