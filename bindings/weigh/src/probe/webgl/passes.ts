// One context's part of one frame: it divides the draws into passes, and times them as the frame asks.

import type { Trial } from "../../protocol.js";
import { type Frame, type FrameElement, type FramePass, UNCHANGED } from "../frame.js";
import { hasWindow } from "../rectangles.js";
import type { Context } from "./context.js";
import { Labels } from "./labels.js";
import type { LayerCounts } from "./layer_counts.js";
import { GL } from "./natives.js";
import type { Program } from "./programs.js";
import type { Target } from "./targets.js";
import type { Stretch } from "./timers.js";
import { UnreadDrawings } from "./unread_drawings.js";

export class ContextFrame {
  readonly stretches: Stretch[] = [];
  /** Only in a survey. */
  readonly survey: { labels: Labels; unread: UnreadDrawings } | undefined;
  /** Only in a frame that counts them. */
  layers: LayerCounts | undefined;
  /** What is changed in the current pass. */
  trial: Trial = UNCHANGED;

  /** The current run of draws into one framebuffer. */
  private run: { pass: FramePass; target: Target } | undefined;
  /** What the last draw was made with, while the next with the same needs nothing done. */
  private last: { element: FrameElement; program: Program; target: Target } | undefined;
  /** The open stretch, in a frame timed by pass. */
  private timed: { stretch: Stretch; targetId: string } | undefined;
  private movesPixels = false;
  private touchedCanvas = false;
  private feedbackTarget: Target | undefined;

  constructor(
    readonly context: Context,
    readonly frame: Frame,
  ) {
    context.targets.rebind();
    if (frame.surveying) {
      const labels = new Labels();
      this.survey = { labels, unread: new UnreadDrawings(context, labels) };
    }
    if (frame.timing.kind !== "off") context.timers.beginFrame();
    if (frame.timing.kind === "whole") this.stretches.push(context.timers.begin(0));
  }

  /** Readies the context for a draw, unless its element is off. */
  beginDraw(program: Program, mode: number): FrameElement {
    const { context } = this;
    const target = context.discards
      ? (this.feedbackTarget ??= context.targets.feedbackTarget())
      : context.targets.drawTarget();
    let { last } = this;
    if (last?.program !== program || last.target !== target) {
      last = this.last = { element: this.enter(program, target), program, target };
    }
    if (this.survey && this.run) {
      const drawn = this.survey.labels.noteDraw(this.run.pass, last.element, program, target);
      this.survey.unread.noteDraw(drawn, program, target);
    }
    if (this.movesPixels && !last.element.off) context.region.applyToDraw(this.trial, target, mode === GL.POINTS);
    return last.element;
  }

  /** `mask` has the buffers that are cleared, and `drawBuffer` is set if only one of the colours is. */
  beginClear(mask: number, drawBuffer?: number): void {
    const { context, frame } = this;
    if (context.discards) return;
    const target = context.targets.drawTarget();
    const { colorMask, depthMask } = context.canvasBuffer.settings;
    const masked = (colorMask.every(Boolean) ? 0 : GL.COLOR_BUFFER_BIT) | (depthMask[0] ? 0 : GL.DEPTH_BUFFER_BIT);
    const wholeMask = context.region.covers(target) ? mask & ~masked : 0;
    this.last = undefined;
    // A clear is timed with the draws that follow it.
    if (frame.timing.kind === "passes") this.timePass(target);
    else if (frame.timing.kind === "element") context.timers.end();
    this.touch(target, wholeMask);
    this.survey?.unread.noteClear(target, wholeMask, drawBuffer);
    context.region.applyToClear(context.region.covers(target) ? 1 : this.trialOf(target).scale);
  }

  /** A blit is timed with the pass before it, and is left out with the pass whose picture it copies or resolves. */
  beginBlit(): Trial | undefined {
    const { targets, region } = this.context;
    const [source, target] = [targets.readTarget(), targets.drawTarget()];
    this.survey?.unread.noteRead(source);
    this.touch(target, 0);
    if (this.run?.target.id === source.id && this.run.pass.off) return undefined;
    const trial = this.trialOf(source);
    region.applyToDraw(trial, target, false);
    this.last = undefined;
    return trial;
  }

  end(): void {
    const { context } = this;
    context.timers.endFrame();
    this.layers?.finish();
    context.region.restore();
    context.uniformCalls.length = 0;
    context.drawing = undefined;
    // As the browser does after a frame.
    context.native.flush();
  }

  private enter(program: Program, target: Target): FrameElement {
    const { context, frame } = this;
    if (this.run?.target.id !== target.id) {
      this.run = { pass: frame.beginPass(target.shape, program.key, target.id), target };
    }
    const { pass } = this.run;
    const trial = (this.trial = pass.trial);
    this.movesPixels = trial.scale !== 1 || trial.draw_factor > 1 || hasWindow(trial);
    if (!this.movesPixels) context.region.restore();

    const element = pass.element(program.key);
    if (frame.timing.kind === "passes") this.timePass(target).index = pass.index;
    else if (frame.timing.kind === "element") context.timers.end();
    this.touch(target, 0);
    if (element.timed) this.stretches.push(context.timers.begin(0));
    return element;
  }

  private timePass(target: Target): Stretch {
    if (this.timed?.targetId !== target.id) {
      this.timed = { stretch: this.context.timers.begin(undefined), targetId: target.id };
      this.stretches.push(this.timed.stretch);
    }
    return this.timed.stretch;
  }

  private touch(target: Target, clearedMask: number): void {
    if (target.kind !== "canvas" || this.touchedCanvas) return;
    this.touchedCanvas = true;
    this.context.canvasBuffer.clearAsIfPresented(clearedMask);
  }

  /** A target that the survey did not see drawn is left as the page has it. */
  private trialOf({ id }: Target): Trial {
    const { layout, trial } = this.frame;
    return layout?.passes.some((pass) => pass.identities.has(id)) ? trial : UNCHANGED;
  }
}
