// Finds drawing that is cleared away before anything has read it. Any use of a texture counts as a read of all of it,
// so that there are no false alarms.

import { clearedUnread } from "../warnings.js";
import type { PassSurvey } from "./pass_survey.js";
import { canvasOf, type Subresource } from "./textures.js";

interface Drawing {
  readonly place: Subresource;
  readonly pass: PassSurvey;
  /** The multisampled texture that it was resolved from. */
  readonly samples?: GPUTexture;
}

function same(a: Subresource, b: Subresource | undefined): boolean {
  return a.texture === b?.texture && a.level === b.level && a.layer === b.layer;
}

/** It is told of a survey's work in the order of submission. */
export class ClearedTargets {
  #unread: Drawing[] = [];
  readonly #found: [clearing: PassSurvey, drawing: PassSurvey][] = [];

  /** What a frame leaves behind may be shown, or read between frames. */
  endFrame(): void {
    this.#unread = [];
  }

  /** `source` is a texture or a canvas. */
  read(source: unknown): void {
    this.#unread = this.#unread.filter(({ place: { texture } }) => texture !== source && canvasOf(texture) !== source);
  }

  pass(pass: PassSurvey): void {
    for (const texture of pass.reads) this.read(texture);
    for (const [index, color] of pass.target.colors.entries()) {
      if (!color) continue;
      const { drawn, resolved, clears, stores } = color;
      const touched = ({ place, samples }: Drawing) =>
        same(place, drawn) || (same(place, resolved) && samples === drawn.texture);
      const earlier = this.#unread.find(touched);
      if (clears && earlier) this.#found.push([pass, earlier.pass]);
      this.#unread = this.#unread.filter((drawing) => !touched(drawing));

      // An occlusion query is reason enough to draw.
      const drawer = pass.writes(index) && !pass.countsSamples ? pass : clears ? undefined : earlier?.pass;
      if (drawer && resolved) this.#unread.push({ place: resolved, pass: drawer, samples: drawn.texture });
      else if (drawer && stores) this.#unread.push({ place: drawn, pass: drawer });
    }
  }

  warnings(): string[] {
    return [...new Set(this.#found.map(([clearing, drawing]) => clearedUnread(clearing.name, drawing.name)))];
  }
}
