// The images that scenes and effects take, and their pixels.

import { checkLength } from "./arrays.js";
import { bytesOf, integer, invalid, mismatch } from "./checks.js";

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** Red, green, blue and straight alpha in sRGB, in rows from the top. A `Picture` is one. */
export interface Pixels extends Size {
  readonly pixels: Uint8Array;
}

/** What only a browser can read. */
export type BrowserImage =
  | ImageBitmap
  | HTMLImageElement
  | HTMLCanvasElement
  | OffscreenCanvas
  | HTMLVideoElement
  | VideoFrame;

export type ImageSource = Pixels | ImageData | BrowserImage;

/** Workers and Node lack some of these classes, and a frame has its own, so `instanceof` will not do. */
function classOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

const SIZE_MEMBERS: Record<string, readonly [string, string] | undefined> = {
  ImageBitmap: ["width", "height"],
  HTMLImageElement: ["naturalWidth", "naturalHeight"],
  HTMLCanvasElement: ["width", "height"],
  OffscreenCanvas: ["width", "height"],
  HTMLVideoElement: ["videoWidth", "videoHeight"],
  VideoFrame: ["displayWidth", "displayHeight"],
};

export function isBrowserImage(source: unknown): source is BrowserImage {
  return SIZE_MEMBERS[classOf(source)] !== undefined;
}

/** Whether it changes by itself. */
export function isLive(source: unknown): source is BrowserImage {
  return /^HTMLVideoElement$|Canvas(Element)?$/.test(classOf(source)) && isBrowserImage(source);
}

/** An `<img>` with a `srcset` states its size in CSS pixels, so a copy of that many would not be the whole of it. */
export function mayBeRescaled(image: BrowserImage): boolean {
  return "srcset" in image && (image.srcset !== "" || image.currentSrc !== image.src);
}

/** Null while it is still loading, and once it is closed. */
export function presentSize(image: BrowserImage): Size | null {
  const [width = 0, height = 0] = (SIZE_MEMBERS[classOf(image)] ?? []).map((key) => Reflect.get(image, key) as number);
  const isLoading =
    "readyState" in image ? image.readyState < image.HAVE_CURRENT_DATA : "complete" in image && !image.complete;
  return width > 0 && height > 0 && !isLoading ? { width, height } : null;
}

export function sizeOf(image: BrowserImage): Size {
  const size = presentSize(image);
  if (size) return size;
  throw invalid(`the ${classOf(image)} has no pixels: it is empty, closed, or not loaded yet`);
}

let scratch: OffscreenCanvasRenderingContext2D | null = null;

function readThroughCanvas({ width, height }: Size, paint: (context: OffscreenCanvasRenderingContext2D) => void) {
  // The frames of a video share one canvas.
  if (scratch?.canvas.width !== width || scratch.canvas.height !== height) {
    scratch = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
    if (!scratch) throw invalid(`the browser has no canvas of ${String(width)} x ${String(height)} px`);
    scratch.globalCompositeOperation = "copy";
  }
  try {
    paint(scratch);
    return { width, height, pixels: bytesOf("pixels", scratch.getImageData(0, 0, width, height).data) };
  } catch (error) {
    // An image from another origin taints a canvas for good.
    scratch = null;
    throw error;
  }
}

/** The source's own memory, if it has that. */
export function pixelsOf(source: ImageSource): Pixels {
  if (isBrowserImage(source)) {
    const size = sizeOf(source);
    return readThroughCanvas(size, (context) => {
      context.drawImage(source, 0, 0, size.width, size.height);
    });
  }
  if (Object(source) !== source || !("pixels" in source || "data" in source)) {
    throw mismatch("the image", "a Picture, ImageData, an image, a canvas or a video", source);
  }
  const given = "pixels" in source ? source.pixels : source.data;
  if (classOf(source) === "ImageData" && ((source as ImageData).colorSpace !== "srgb" || given.BYTES_PER_ELEMENT > 1)) {
    return readThroughCanvas(source, (context) => {
      context.putImageData(source as ImageData, 0, 0);
    });
  }
  const [width, height] = [integer("width", source.width), integer("height", source.height)];
  const pixels = bytesOf("pixels", given);
  checkLength("pixels", pixels, width * height * 4, `4 bytes for each of ${String(width)} x ${String(height)} px`);
  return { width, height, pixels };
}
