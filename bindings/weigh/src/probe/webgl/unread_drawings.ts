// Finds what a frame draws and then clears before anything has read it. In doubt a drawing counts as read: a texture
// is, if it is bound while a program with samplers draws elsewhere.

import { clearedUnread } from "../warnings.js";
import type { Context } from "./context.js";
import type { Drawn, Labels } from "./labels.js";
import { GL } from "./natives.js";
import type { Program } from "./programs.js";
import { type Image, isColorAttachment, type Target } from "./targets.js";

interface Drawing {
  by: Drawn;
  readonly target: Target;
  readonly colors: Image[];
  /** The buffers that it may have written, all of which must be cleared for it to be lost. */
  mask: number;
}

export class UnreadDrawings {
  /** By the id of their target. */
  private readonly drawings = new Map<string, Drawing>();
  /** A clear belongs to the draws that follow it into its target. */
  private readonly losses: { lost: Drawn; targetId: string; clearer?: Drawn }[] = [];

  constructor(
    private readonly context: Context,
    private readonly labels: Labels,
  ) {}

  noteDraw(by: Drawn, program: Program, target: Target): void {
    const { context } = this;
    for (const loss of this.losses) if (loss.targetId === target.id) loss.clearer ??= by;
    if (program.samples) for (const texture of context.textures.values()) this.noteReadOf(texture, target);
    // Such draws have other results than their colours.
    if (context.feedback || context.occlusionQueries > 0) return;
    const { colorMask, depthMask } = context.canvasBuffer.settings;
    if (context.discards || !colorMask.some(Boolean)) return;

    const drawing = this.drawings.get(target.id) ?? { by, target, colors: this.colorsOf(target), mask: 0 };
    const hasDepth = target.kind === "canvas" || ![...target.images.keys()].every(isColorAttachment);
    drawing.mask |= GL.COLOR_BUFFER_BIT;
    if (hasDepth && depthMask[0] && context.native.isEnabled(GL.DEPTH_TEST)) drawing.mask |= GL.DEPTH_BUFFER_BIT;
    if (hasDepth && context.native.isEnabled(GL.STENCIL_TEST)) drawing.mask |= GL.STENCIL_BUFFER_BIT;
    drawing.by = by;
    this.drawings.set(target.id, drawing);
  }

  noteRead(source: Target): void {
    for (const { owner } of source.images.values()) this.noteReadOf(owner);
  }

  /** `owner` is a texture, a renderbuffer or a canvas. A draw cannot read the images that it draws to. */
  noteReadOf(owner: unknown, drawnTo?: Target): void {
    for (const [id, { target }] of this.drawings) {
      for (const image of target.images.values()) {
        if (image.owner !== owner) continue;
        if (![...(drawnTo?.images.values() ?? [])].some((each) => each.id === image.id)) this.drawings.delete(id);
      }
    }
  }

  /** `mask` has the buffers that are cleared all over. */
  noteClear(target: Target, mask: number, drawBuffer?: number): void {
    const only = drawBuffer === undefined ? undefined : target.images.get(GL.COLOR_ATTACHMENT0 + drawBuffer);
    const colors = mask & GL.COLOR_BUFFER_BIT ? (only ? [only] : this.colorsOf(target)) : [];
    for (const [id, drawing] of this.drawings) {
      const sharesColor = drawing.colors.some((image) => colors.some((cleared) => cleared.id === image.id));
      if (!sharesColor) continue;
      this.drawings.delete(id);
      if ((drawing.mask & ~mask) === 0) this.losses.push({ lost: drawing.by, targetId: target.id });
    }
  }

  warnings(): string[] {
    const { labels } = this;
    return this.losses.map(({ lost, clearer }) => {
      // Draws into one framebuffer are one pass even across a clear, so there it is the shaders that tell.
      if (clearer?.pass === lost.pass) return clearedUnread(labels.elementLabel(clearer), labels.elementLabel(lost));
      return clearedUnread(clearer ? labels.passLabel(clearer.pass) : "clear", labels.passLabel(lost.pass));
    });
  }

  /** Those that the bound framebuffer's draw buffers select. */
  private colorsOf({ images }: Target): Image[] {
    const colors = [...images].filter(([point]) => isColorAttachment(point));
    const selected = (point: number) =>
      this.context.native.getParameter(GL.DRAW_BUFFER0 + point - GL.COLOR_ATTACHMENT0) !== GL.NONE;
    return colors.filter(([point]) => colors.length === 1 || selected(point)).map(([, image]) => image);
  }
}
