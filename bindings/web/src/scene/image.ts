import { core } from "../core.js";
import type { Pixels } from "../pixels.js";
import { Resource } from "../resource.js";

/** One copy of an image for any number of paints, in any scenes. Those keep showing it after it is disposed. */
export class SceneImage extends Resource {
  readonly width: number;
  readonly height: number;

  /** @internal */
  constructor(image: Pixels) {
    super("image", core().createSharedImage(image), image.pixels.length);
    this.width = image.width;
    this.height = image.height;
  }
}
