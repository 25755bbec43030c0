// Which texture each view shows, and which belong to canvases.

import { activity } from "./activity.js";
import { observe } from "./hooks.js";

export type Canvas = HTMLCanvasElement | OffscreenCanvas;

/** One mip level of one layer of a texture. */
export interface Subresource {
  readonly texture: GPUTexture;
  readonly level: number;
  readonly layer: number;
}

const views = new WeakMap<object, Subresource>();
const canvases = new WeakMap<GPUTexture, Canvas>();

/** Those whose textures the frames of the latest survey asked for. */
export const surveyedCanvases = new Set<Canvas>();

/** WebGPU takes a texture wherever it takes a view. */
export function subresourceOf(resource: object | undefined): Subresource | undefined {
  if (resource instanceof GPUTexture) return { texture: resource, level: 0, layer: 0 };
  return resource && views.get(resource);
}

export function sizeOf({ texture, level }: Subresource): [width: number, height: number] {
  return [Math.max(texture.width >> level, 1), Math.max(texture.height >> level, 1)];
}

export function canvasOf(texture: GPUTexture): Canvas | undefined {
  return canvases.get(texture);
}

export function trackTextures(): void {
  observe(GPUTexture.prototype, "createView", (texture, view, descriptor) =>
    views.set(view, { texture, level: descriptor?.baseMipLevel ?? 0, layer: descriptor?.baseArrayLayer ?? 0 }),
  );
  observe(GPUCanvasContext.prototype, "getCurrentTexture", ({ canvas }, texture) => {
    canvases.set(texture, canvas);
    if (activity.frame?.surveying) surveyedCanvases.add(canvas);
  });
}
