import { integer, invalid, positive } from "../checks.js";
import { type Rect, toRect } from "../geometry.js";

/** `width` or `height` alone keeps the aspect ratio, both are a box to fit inside, and either overrides `zoom`. */
export interface SizeOptions {
  width?: number;
  height?: number;
  zoom?: number;
  /** Shows this rectangle of the root's user space, by default as large as fits the page. */
  viewBox?: Rect;
  /** Shows this rectangle of the page, such as an element's `bounds`, by default at its own size. */
  area?: Rect;
}

export const SIZE_KEYS = ["width", "height", "zoom", "viewBox", "area"];

function shown(name: string, value: unknown): Rect | undefined {
  if (value === undefined) return undefined;
  const rect = toRect(name, value);
  positive(`${name}.width`, rect.width);
  positive(`${name}.height`, rect.height);
  return rect;
}

export function sizeOptions({ width, height, zoom = 1, viewBox, area }: SizeOptions): SizeOptions {
  if (viewBox && area) throw invalid("give viewBox or area, but not both");
  return {
    width: width === undefined ? undefined : integer("width", width),
    height: height === undefined ? undefined : integer("height", height),
    zoom: positive("zoom", zoom),
    viewBox: shown("viewBox", viewBox),
    area: shown("area", area),
  };
}
