import type { Size } from "./navigator.js";

/** An element's content box, and the pixels that a canvas needs to fill it. */
export interface Box {
  readonly css: Size;
  readonly pixels: Size;
}

/** Every WebGPU device can make a texture with such a side. The area is a little over a 6K screen's. */
const MOST_SIDE_PX = 8192;
const MOST_AREA_PX = 24e6;

/** Reports an element's box before the browser paints it, until `signal` aborts. An empty box is left out. */
export function observeBox(element: Element, report: (box: Box) => void, signal: AbortSignal): void {
  const observer = new ResizeObserver((entries) => {
    for (const entry of entries) {
      const { width, height } = entry.contentRect;
      if (width > 0 && height > 0) report({ css: { width, height }, pixels: limited(devicePixels(entry)) });
    }
  });
  const hasDeviceBox = "devicePixelContentBoxSize" in ResizeObserverEntry.prototype;
  // Observing afresh reports the box again. A change of ratio needs that: either size may stay as it was.
  const observe = () => {
    observer.disconnect();
    observer.observe(element, { box: hasDeviceBox ? "device-pixel-content-box" : "content-box" });
    matchMedia(`(resolution: ${String(devicePixelRatio)}dppx)`).addEventListener("change", observe, {
      once: true,
      signal,
    });
  };
  observe();
  signal.addEventListener("abort", () => {
    observer.disconnect();
  });
}

function devicePixels(entry: Pick<ResizeObserverEntry, "contentRect" | "target"> & Partial<ResizeObserverEntry>): Size {
  const ratio = devicePixelRatio * ((entry.target as Partial<Element>).currentCSSZoom ?? 1);
  const width = entry.contentRect.width * ratio;
  const height = entry.contentRect.height * ratio;
  // Only the device box knows how the edges were snapped, but Chromium's ignores an emulated ratio.
  const snapped = entry.devicePixelContentBoxSize?.[0];
  return snapped && Math.abs(snapped.inlineSize - width) <= 1 && Math.abs(snapped.blockSize - height) <= 1
    ? { width: snapped.inlineSize, height: snapped.blockSize }
    : { width, height };
}

/** A box too large for a canvas is drawn with fewer pixels, and stretched. */
function limited({ width, height }: Size): Size {
  const scale = Math.min(1, MOST_SIDE_PX / Math.max(width, height), Math.sqrt(MOST_AREA_PX / (width * height)));
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
}
