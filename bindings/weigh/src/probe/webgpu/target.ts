// What a pass draws to. All is copied when it begins, since pages reuse their descriptors.

import { canvasOf, sizeOf, type Subresource, subresourceOf } from "./textures.js";

export type PassDescriptor = Partial<GPURenderPassDescriptor>;

export interface ColorAttachment {
  readonly drawn: Subresource;
  readonly resolved: Subresource | undefined;
  readonly clears: boolean;
  readonly stores: boolean;
}

export interface Target {
  /** Otherwise the pass computes. */
  readonly renders: boolean;
  readonly label: string;
  /** The same in every frame. */
  readonly key: string;
  readonly identity: unknown;
  readonly size: readonly [width: number, height: number];
  readonly colors: readonly (ColorAttachment | undefined)[];
  /** Where its picture ends up. */
  readonly output: Subresource | undefined;
}

function colorOf(attachment: GPURenderPassColorAttachment | null | undefined): ColorAttachment | undefined {
  const view = subresourceOf(attachment?.view);
  if (!attachment || !view) return undefined;
  return {
    drawn: { ...view, layer: attachment.depthSlice ?? view.layer },
    resolved: subresourceOf(attachment.resolveTarget),
    clears: attachment.loadOp === "clear",
    stores: attachment.storeOp === "store",
  };
}

export function targetOf(renders: boolean, label: string, descriptor: PassDescriptor): Target {
  const colors = Array.from(descriptor.colorAttachments ?? [], colorOf);
  const depth = subresourceOf(descriptor.depthStencilAttachment?.view);
  const color = colors.find(Boolean);
  const output = color?.resolved ?? color?.drawn ?? depth;
  const formats = [...colors.map((each) => each?.drawn), depth].map((each) => each?.texture.format);
  return {
    renders,
    label,
    // Labels may count frames, and sizes may follow the frame rate.
    key: `${label.replace(/\d+/g, "")} ${formats.join()}`,
    identity: output ? (canvasOf(output.texture) ?? output.texture) : label,
    size: output ? sizeOf(output) : [0, 0],
    colors,
    output,
  };
}
