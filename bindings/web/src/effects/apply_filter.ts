import { text } from "../checks.js";
import type { Picture } from "../picture.js";
import { type ImageSource, pixelsOf } from "../pixels.js";
import { Effects } from "./effects.js";

/**
 * Runs a list of CSS filter functions, such as "blur(2px) saturate(1.4)", over one image. It uses the CPU, which is
 * done before a device would have compiled its shaders. For many images, or a video, use `Effects`.
 */
export async function applyFilter(source: ImageSource, list: string): Promise<Picture> {
  text("the filter list", list);
  const { width, height, pixels } = pixelsOf(source);
  // The caller may change its pixels as soon as this call returns.
  const image = { width, height, pixels: pixels.slice() };
  const effects = await Effects.create({ width, height, backend: "cpu" });
  try {
    effects.output = effects.addFilter(list, effects.addImage(image));
    return await effects.render();
  } finally {
    effects.dispose();
  }
}
