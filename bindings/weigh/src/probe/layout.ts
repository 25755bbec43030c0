// The passes and elements of a survey's frames. Frames need not be alike: a shadow map may be drawn in every fourth,
// and the order of shaders follows the camera. The layout has all that any frame had, in the frames' order.

import type { Survey } from "../protocol.js";
import type { Description, Frame, FramePass } from "./frame.js";

interface LayoutElement {
  index: number;
  /** The most in any frame. */
  draws: number;
  /** 0 until it has been counted. */
  layersPerPixel: number;
  describe: (() => Description) | undefined;
}

export interface LayoutPass {
  index: number;
  readonly target: string;
  readonly identities: Set<unknown>;
  readonly elements: Map<string, LayoutElement>;
  /** How many of the frames had it. */
  frames: number;
  readonly describe: (() => Description) | undefined;
}

export class Layout {
  readonly passes: LayoutPass[] = [];

  constructor(frames: readonly Frame[]) {
    // The fullest frame goes first, so that the others' passes find their places in it.
    for (const frame of frames.toSorted((a, b) => b.passes.length - a.passes.length)) this.merge(frame);
    let elements = 0;
    for (const [index, pass] of this.passes.entries()) {
      pass.index = index;
      for (const element of pass.elements.values()) element.index = elements++;
    }
  }

  /** Takes the first of the unclaimed passes with this target that are most like the one described. */
  claim(claimed: Set<LayoutPass>, target: string, shaders: string[], identity: unknown): LayoutPass | undefined {
    let best: LayoutPass | undefined;
    let bestLikeness = 0;
    for (const pass of this.passes) {
      if (pass.target !== target || claimed.has(pass)) continue;
      const sharesShader = shaders.some((shader) => pass.elements.has(shader));
      const likeness = (sharesShader ? 2 : 0) + (pass.identities.has(identity) ? 1 : 0);
      if (likeness > bestLikeness) [best, bestLikeness] = [pass, likeness];
    }
    if (best) claimed.add(best);
    return best;
  }

  describe(): Pick<Survey, "passes" | "elements"> {
    return {
      passes: this.passes.map((pass) => ({ label: "", ...pass.describe?.() })),
      elements: this.passes.flatMap(({ index, elements }) =>
        [...elements.values()].map(({ describe, draws, layersPerPixel }) => ({
          label: "",
          layers_per_pixel: layersPerPixel,
          ...describe?.(),
          pass: index,
          draws,
        })),
      ),
    };
  }

  private merge(frame: Frame): void {
    const claimed = new Set<LayoutPass>();
    // Swapped targets would mislead, so a frame like the layout is matched by position alone.
    const alike =
      frame.passes.length === this.passes.length &&
      frame.passes.every((pass, i) => pass.target === this.passes[i]?.target && overlap(pass, this.passes[i]));
    let place = 0;
    for (const drawn of frame.passes) {
      let pass = alike
        ? this.passes[place]
        : this.claim(claimed, drawn.target, [...drawn.elements.keys()], drawn.identity);
      if (!pass) {
        const { target, describe } = drawn;
        pass = { index: 0, target, identities: new Set(), elements: new Map(), frames: 0, describe };
        this.passes.splice(place, 0, pass);
        claimed.add(pass);
      }
      place = this.passes.indexOf(pass) + 1;
      pass.frames++;
      pass.identities.add(drawn.identity);
      for (const [shader, { draws, describe }] of drawn.elements) {
        const element = pass.elements.get(shader) ?? { index: 0, draws, layersPerPixel: 0, describe };
        element.draws = Math.max(element.draws, draws);
        pass.elements.set(shader, element);
      }
    }
  }
}

function overlap(drawn: FramePass, pass: LayoutPass): boolean {
  return [...drawn.elements.keys()].some((shader) => pass.elements.has(shader));
}
