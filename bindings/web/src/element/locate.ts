// From the window's coordinates to an element's own, which differ under an ancestor's CSS transform or zoom.

import type { Point } from "../geometry.js";

export interface ClientPoint {
  readonly clientX: number;
  readonly clientY: number;
}

/** Where an element's top left, top right and bottom left corners are in the window. */
type Corners = readonly [Point, Point, Point];

const markersOf = new WeakMap<Element, readonly [Element, Element, Element]>();

/** A bounding box cannot tell a turn or a mirror. This puts a point in three corners of a positioned element. */
export function markCorners(element: HTMLElement): void {
  const mark = (left: string, top: string) => {
    const marker = element.appendChild(document.createElement("span"));
    Object.assign(marker.style, { position: "absolute", left, top });
    return marker;
  };
  markersOf.set(element, [mark("0", "0"), mark("100%", "0"), mark("0", "100%")]);
}

function cornersOf(element: Element): Corners {
  const markers = markersOf.get(element);
  if (markers) return markers.map((marker) => marker.getBoundingClientRect()) as [DOMRect, DOMRect, DOMRect];
  const { x, y, right, bottom } = element.getBoundingClientRect();
  return [
    { x, y },
    { x: right, y },
    { x, y: bottom },
  ];
}

/** In the element's CSS pixels. */
export function locate(element: Element, { clientX, clientY }: ClientPoint): Point {
  const [origin, right, below] = cornersOf(element);
  const style = getComputedStyle(element);
  const [width, height] = [parseFloat(style.width), parseFloat(style.height)];
  const [a, b] = [(right.x - origin.x) / width, (right.y - origin.y) / width];
  const [c, d] = [(below.x - origin.x) / height, (below.y - origin.y) / height];
  const [x, y, determinant] = [clientX - origin.x, clientY - origin.y, a * d - b * c];
  // An element that is hidden or flat has no axes.
  return determinant ? { x: (d * x - c * y) / determinant, y: (a * y - b * x) / determinant } : { x, y };
}
