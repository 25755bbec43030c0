// What the tests of drawings share.

import { readFile } from "node:fs/promises";

import { parse, Picture } from "#druse";

export const RED = [255, 0, 0, 255];
export const BLUE = [0, 0, 255, 255];
export const CLEAR = [0, 0, 0, 0];

/** `body` inside a root of 40 by 20 pixels. */
export function svg(body, attributes = 'width="40" height="20"') {
  return `<svg xmlns="http://www.w3.org/2000/svg" ${attributes}>${body}</svg>`;
}

export const load = (body, options) => parse(svg(body), options);
export const messages = (drawing) => drawing.warnings.map(({ message }) => message);

export function pixel({ width, pixels }, x, y) {
  const start = 4 * (y * width + x);
  return [...pixels.subarray(start, start + 4)];
}

export const drawnPixel = async (drawing, x, y) => pixel(await drawing.render(), x, y);

/** A PNG of one colour. */
export function png(color, side = 1) {
  const pixels = Uint8Array.from({ length: 4 * side * side }, (_, index) => color[index % 4]);
  return new Picture(side, side, pixels).toPng();
}

/** "inter" or "jetbrains-mono", whose glyphs are all 0.6 em apart. Each has only Latin letters. */
export function fontFile(name) {
  const file = `../../../node_modules/@fontsource-variable/${name}/files/${name}-latin-wght-normal.woff2`;
  return readFile(new URL(file, import.meta.url));
}

/** A `resolve` for these files, which notes what it is asked in `asked`. */
export function resolverOf(files) {
  const resolve = (url) => {
    resolve.asked.push(url);
    return files[url];
  };
  resolve.asked = [];
  return resolve;
}
