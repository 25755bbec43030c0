// One frame as it is drawn. A graphics API tells it of each pass and shader, and learns what the trial wants of them.

import type { Counters, SourceLines, Timing, Trial } from "../protocol.js";
import type { Layout, LayoutPass } from "./layout.js";

export const UNCHANGED: Trial = {
  frames: [],
  scale: 1,
  density: 1,
  draw_factor: 1,
  window: { left: 0, top: 0, right: 1, bottom: 1 },
  passes_off: [],
  elements_off: [],
  switches_off: [],
};

export interface Description {
  label: string;
  source?: SourceLines | undefined;
  /** Of an element. */
  layers_per_pixel?: number;
}

/** All the draws or dispatches of one shader in one pass. */
export interface FrameElement {
  /** It or its pass is switched off. */
  readonly off: boolean;
  /** The frame is timed by this element. */
  readonly timed: boolean;
  /** Its layers are to be counted in this frame, if a density would thin it. The frame's own pixels must not change. */
  readonly countsLayers: boolean;
  /** Its fragments over the pixels that they land on, with no depth or stencil test. The API sets it. */
  layersPerPixel?: number;
  /** How many draws the survey saw in a frame. */
  readonly surveyedDraws: number;
  /** How many there have been in this frame. The API counts them, also those that it leaves out. */
  draws: number;
  /** The API sets it in a survey. It is called once the survey's frames are over. */
  describe?: () => Description;
}

export class FramePass {
  readonly elements = new Map<string, FrameElement>();
  /** Its place in the survey, or past the end of that. */
  readonly index: number;
  /** What to change. A pass that the survey lacks may fill a cache for good, and so is drawn unchanged. */
  readonly trial: Trial;
  readonly off: boolean;
  /** The API sets it in a survey. It is called once the survey's frames are over. */
  describe?: () => Description;

  constructor(
    private readonly frame: Frame,
    readonly target: string,
    readonly identity: unknown,
    private readonly surveyed: LayoutPass | undefined,
  ) {
    this.index = surveyed?.index ?? frame.layout?.passes.length ?? 0;
    this.trial = surveyed ? frame.trial : UNCHANGED;
    this.off = this.trial.passes_off.includes(this.index);
  }

  /** `shader` is the same for equal programs or pipelines, even if each frame creates its own. */
  element(shader: string): FrameElement {
    let element = this.elements.get(shader);
    if (element) return element;
    const { index = -1, draws = 0 } = this.surveyed?.elements.get(shader) ?? {};
    const { timing } = this.frame;
    element = {
      off: this.off || this.trial.elements_off.includes(index),
      timed: timing.kind === "element" && timing.element === index,
      countsLayers: this.surveyed !== undefined && this.frame.countsLayersOf.has(this.surveyed),
      surveyedDraws: draws,
      draws: 0,
    };
    this.elements.set(shader, element);
    return element;
  }
}

export class Frame {
  readonly passes: FramePass[] = [];
  /** The API adds the page's own work. Draws that the trial leaves out or adds are counted as they are issued. */
  readonly counters: Counters = {
    submits: 0,
    buffer_creates: 0,
    texture_creates: 0,
    bind_group_creates: 0,
    pipeline_creates: 0,
    other_creates: 0,
    buffer_writes: 0,
    buffer_write_bytes: 0,
    texture_write_bytes: 0,
    draw_calls: 0,
    dispatches: 0,
    pipeline_switches: 0,
  };
  /** Set for a frame or a few at the end of a survey, which are otherwise unchanged. */
  countsLayersOf: ReadonlySet<LayoutPass> = new Set();
  private readonly claimed = new Set<LayoutPass>();

  /** A frame of a survey has no layout yet. */
  constructor(
    readonly layout?: Layout,
    readonly trial: Trial = UNCHANGED,
    readonly timing: Timing = { kind: "off", element: 0 },
  ) {}

  /** Only then are names, call sites and wasted work looked for, which may be slow. */
  get surveying(): boolean {
    return this.layout === undefined;
  }

  /**
   * Called at a pass's first draw or dispatch, with the shader of that. `target` describes what it draws to (labels,
   * sizes, formats), and is the same in every frame even if the page swaps its targets or makes new ones.
   * `identity` is the target itself, and tells apart passes that are otherwise alike.
   */
  beginPass(target: string, shader: string, identity?: unknown): FramePass {
    const surveyed = this.layout?.claim(this.claimed, target, [shader], identity);
    const pass = new FramePass(this, target, identity, surveyed);
    this.passes.push(pass);
    return pass;
  }
}
