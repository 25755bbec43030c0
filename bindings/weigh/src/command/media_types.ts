import { extname } from "node:path";

/** Those that a browser insists on. It recognises other pictures, fonts and videos by their bytes. */
const MEDIA_TYPES = new Map([
  [".html", "text/html"],
  [".htm", "text/html"],
  [".xhtml", "application/xhtml+xml"],
  [".js", "text/javascript"],
  [".mjs", "text/javascript"],
  [".cjs", "text/javascript"],
  [".css", "text/css"],
  [".json", "application/json"],
  [".wasm", "application/wasm"],
  [".svg", "image/svg+xml"],
  [".xml", "application/xml"],
  [".png", "image/png"],
  [".jpg", "image/jpeg"],
  [".jpeg", "image/jpeg"],
  [".webp", "image/webp"],
]);

export function mediaTypeOf(file: string): string | undefined {
  return MEDIA_TYPES.get(extname(file).toLowerCase());
}
