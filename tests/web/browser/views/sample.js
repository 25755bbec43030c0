// A drawing with paths, text and a filter, and what its pixels must be. Pages and Node both import this.

export const WIDTH = 96;
export const HEIGHT = 64;

export function svg(content) {
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}">${content}</svg>`;
}

const PATHS = `<rect id="box" x="4" y="4" width="20" height="20" fill="red"/>
  <rect x="28" y="4" width="20.5" height="20" fill="#0080ff" fill-opacity="0.5"/>
  <circle cx="72" cy="14" r="9" fill="none" stroke="lime" stroke-width="4"/>`;

export const PLAIN = svg(PATHS);
export const SAMPLE = svg(`${PATHS}
  <text x="20" y="57" font-size="30" text-anchor="middle">O</text>
  <filter id="blur" x="-1" y="-1" width="3" height="3"><feGaussianBlur stdDeviation="2"/></filter>
  <rect x="56" y="36" width="24" height="20" filter="url(#blur)"/>`);

export const RED = [255, 0, 0, 255];
export const BLUE = [0, 0, 255, 255];
export const CLEAR = [0, 0, 0, 0];

/** `picture` is `{ width, data }`, with straight alpha. */
export function pixelAt({ width, data }, x, y) {
  return Array.from(data.slice(4 * (y * width + x), 4 * (y * width + x + 1)));
}

/** What is wrong with a picture of PLAIN, or with `whole` of SAMPLE. */
export function faultsIn(picture, whole = true) {
  const faults = [];
  const expect = (what, x, y, wanted, tolerance = 0) => {
    const found = pixelAt(picture, x, y);
    if (found.some((value, index) => Math.abs(value - wanted[index]) > tolerance)) faults.push(`${what}: ${found}`);
  };
  expect("the square's corner", 4, 4, RED);
  expect("beside the square", 3, 4, CLEAR);
  // A canvas keeps premultiplied bytes, whose rounding grows by 1 / alpha.
  expect("half opacity", 30, 10, [0, 128, 255, 128], 2);
  expect("half of a pixel at half opacity", 48, 10, [0, 128, 255, 64], 4);
  expect("the ring", 81, 14, [0, 255, 0, 255]);
  expect("inside the ring", 72, 14, CLEAR);
  if (!whole) return faults;

  const alphas = Array.from({ length: 40 }, (_, x) => pixelAt(picture, x, 46)[3]);
  const acrossTheLetter = alphas.map((alpha) => (alpha > 127 ? "#" : ".")).join("");
  if (!/^\.+#+\.{8,}#+\.+$/.test(acrossTheLetter)) faults.push(`the letter O: ${acrossTheLetter}`);
  // The normal distribution at -0.25 and -1.25 deviations.
  expect("the blur, 0.5 px outside", 55, 46, [0, 0, 0, 0.401 * 255], 4);
  expect("the blur, 2.5 px outside", 53, 46, [0, 0, 0, 0.106 * 255], 4);
  expect("the blur's middle", 68, 46, [0, 0, 0, 255], 1);
  return faults;
}
