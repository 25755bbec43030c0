// Wraps the calls that create objects and fill them, to count a frame's work and to learn the sizes of targets.

import type { Counters } from "../../protocol.js";
import { noteCanvasRead } from "../canvas_reads.js";
import type { Context, Contexts } from "./context.js";
import { GL } from "./natives.js";
import { textureSlot } from "./wrap_state.js";

const CREATES = {
  createBuffer: "buffer_creates",
  createTexture: "texture_creates",
  createRenderbuffer: "texture_creates",
  createFramebuffer: "other_creates",
  createQuery: "other_creates",
  createSampler: "other_creates",
  createTransformFeedback: "other_creates",
  createVertexArray: "other_creates",
} as const satisfies Record<string, keyof Counters>;

const HALF_FLOAT_OES = 0x8d61;

function table(entries: [value: number, keys: number[]][]): Map<unknown, number> {
  return new Map(entries.flatMap(([value, keys]) => keys.map((key) => [key, value] as const)));
}

/** Formats and types that are not listed have 1. */
const CHANNELS = table([
  [2, [GL.RG, GL.RG_INTEGER, GL.LUMINANCE_ALPHA]],
  [3, [GL.RGB, GL.RGB_INTEGER]],
  [4, [GL.RGBA, GL.RGBA_INTEGER]],
]);
const CHANNEL_BYTES = table([
  [2, [GL.SHORT, GL.UNSIGNED_SHORT, GL.HALF_FLOAT, HALF_FLOAT_OES]],
  [4, [GL.INT, GL.UNSIGNED_INT, GL.FLOAT]],
]);
const PACKED_BYTES = table([
  [2, [GL.UNSIGNED_SHORT_4_4_4_4, GL.UNSIGNED_SHORT_5_5_5_1, GL.UNSIGNED_SHORT_5_6_5]],
  [4, [GL.UNSIGNED_INT_2_10_10_10_REV, GL.UNSIGNED_INT_10F_11F_11F_REV, GL.UNSIGNED_INT_5_9_9_9_REV, GL.UNSIGNED_INT_24_8]],
]);

/** Where each upload has its sizes, and its format, which the type and the pixels follow. */
const UPLOADS = {
  texImage2D: { sizes: [3, 4], format: 6, unsizedFormat: 3 },
  texSubImage2D: { sizes: [4, 5], format: 6, unsizedFormat: 4 },
  texImage3D: { sizes: [3, 4, 5], format: 7, unsizedFormat: undefined },
  texSubImage3D: { sizes: [5, 6, 7], format: 8, unsizedFormat: undefined },
};
const COMPRESSED_DATA = {
  compressedTexImage2D: 6,
  compressedTexSubImage2D: 7,
  compressedTexImage3D: 7,
  compressedTexSubImage3D: 9,
};

function entriesOf<Table extends object>(object: Table) {
  return Object.entries(object) as [keyof Table, Table[keyof Table]][];
}

/** Of an image, a video, a canvas or the like. */
function sizeOf(source: unknown): number[] {
  const sizes = (source ?? {}) as Partial<Record<string, number>>;
  return [
    sizes.videoWidth ?? sizes.naturalWidth ?? sizes.displayWidth ?? sizes.width ?? 0,
    sizes.videoHeight ?? sizes.naturalHeight ?? sizes.displayHeight ?? sizes.height ?? 0,
  ];
}

/** `offset` and `length` are in elements, and a length of 0 means the rest. */
function bytesOf(data: unknown, offset: unknown = 0, length: unknown = 0): number {
  const { byteLength = 0, BYTES_PER_ELEMENT: each = 1 } = (data ?? {}) as Partial<Record<string, number>>;
  return Math.max(Number(length) * each || byteLength - Number(offset) * each, 0) || 0;
}

function allocateTexture(context: Context, binding: unknown, format: unknown, [width, height]: unknown[]): void {
  const texture = context.textures.get(textureSlot(context, Number(binding)));
  context.targets.allocate(texture, { width: Number(width), height: Number(height), format: Number(format) });
}

function wrapTextures(contexts: Contexts): void {
  for (const [name, form] of entriesOf(UPLOADS)) {
    contexts.observe(name, (context, ...call: unknown[]) => {
      const unsized = form.unsizedFormat !== undefined && call.length < form.format + 3;
      const [format, type, pixels] = call.slice(unsized ? form.unsizedFormat : form.format);
      const sizes = unsized ? sizeOf(pixels) : form.sizes.map((position) => Number(call[position]) | 0);
      if (name.startsWith("texImage") && call[1] === 0) allocateTexture(context, call[0], call[2], sizes);
      // A number is an offset in a buffer, whose bytes were counted when it was written.
      if (!contexts.frame || typeof pixels !== "object" || pixels === null) return;
      noteCanvasRead(pixels);
      const texelBytes = PACKED_BYTES.get(type) ?? (CHANNELS.get(format) ?? 1) * (CHANNEL_BYTES.get(type) ?? 1);
      contexts.frame.counters.texture_write_bytes += sizes.reduce((bytes, size) => bytes * Math.max(size, 0), texelBytes);
    });
  }
  for (const [name, position] of entriesOf(COMPRESSED_DATA)) {
    contexts.observe(name, (_context, ...call: unknown[]) => {
      if (!contexts.frame || !ArrayBuffer.isView(call[position])) return;
      contexts.frame.counters.texture_write_bytes += bytesOf(call[position], call[position + 1], call[position + 2]);
    });
  }
  for (const name of ["texStorage2D", "texStorage3D"] as const) {
    contexts.observe(name, (context, binding, _levels, format, ...sizes) => {
      allocateTexture(context, binding, format, sizes);
    });
  }
  for (const name of ["renderbufferStorage", "renderbufferStorageMultisample"] as const) {
    contexts.observe(name, ({ native, targets }, ...call: number[]) => {
      const [format = 0, width = 0, height = 0] = call.slice(-3);
      targets.allocate(native.getParameter(GL.RENDERBUFFER_BINDING) as object | null, { width, height, format });
    });
  }
  contexts.observe("generateMipmap", (context, binding: number) =>
    context.drawing?.survey?.unread.noteReadOf(context.textures.get(textureSlot(context, binding))),
  );
}

export function wrapResources(contexts: Contexts): void {
  for (const [name, counter] of entriesOf(CREATES)) {
    contexts.observe(name, ({ timers }) => {
      if (contexts.frame && !timers.calling) contexts.frame.counters[counter]++;
    });
  }
  const countWrite = (data: unknown, offset: unknown, length: unknown) => {
    if (!contexts.frame || typeof data !== "object" || data === null) return;
    contexts.frame.counters.buffer_writes++;
    contexts.frame.counters.buffer_write_bytes += bytesOf(data, offset, length);
  };
  contexts.observe("bufferData", (_context, _binding, data, _usage, offset, length) => {
    countWrite(data, offset, length);
  });
  contexts.observe("bufferSubData", (_context, _binding, _start, data, offset, length) => {
    countWrite(data, offset, length);
  });
  wrapTextures(contexts);
}
