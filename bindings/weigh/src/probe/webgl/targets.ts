// What a context's framebuffers are made of, which WebGL cannot be asked in full.

import { type Gl, GL, isWebGl2, type Natives } from "./natives.js";

/** One level and layer of a texture, or a renderbuffer, or the canvas. */
export interface Image {
  readonly owner: object;
  readonly level: number;
  readonly id: string;
}

export interface Target {
  /** Equal for the same framebuffer with the same images. */
  readonly id: string;
  /** Equal for targets of the same kind, whatever their size. */
  readonly shape: string;
  readonly kind: "canvas" | "texture" | "depth" | "transform feedback";
  readonly framebuffer: WebGLFramebuffer | null;
  readonly width: number;
  readonly height: number;
  /** By attachment point. */
  readonly images: ReadonlyMap<number, Image>;
}

interface Storage {
  width: number;
  height: number;
  format: number;
}

const ids = new WeakMap<object, number>();
let idCount = 0;

function idOf(object: object): string {
  if (!ids.has(object)) ids.set(object, idCount++);
  return String(ids.get(object));
}

export function isColorAttachment(point: number): boolean {
  return point >= GL.COLOR_ATTACHMENT0 && point <= GL.COLOR_ATTACHMENT15;
}

export class Targets {
  private readonly storage = new WeakMap<object, Storage>();
  private readonly attachments = new WeakMap<WebGLFramebuffer, Map<number, Image>>();
  private described = new WeakMap<WebGLFramebuffer, Target>();
  private canvas: Target | undefined;
  private current: Target | undefined;

  constructor(
    private readonly gl: Gl,
    private readonly native: Natives,
    private readonly number: number,
  ) {}

  /** Call it when the binding or the canvas's size may have changed. */
  rebind(): void {
    this.current = undefined;
  }

  drawTarget(): Target {
    return (this.current ??= this.describe(this.bound(GL.FRAMEBUFFER)));
  }

  readTarget(): Target {
    return this.describe(this.bound(GL.READ_FRAMEBUFFER));
  }

  /** Where draws go while RASTERIZER_DISCARD is enabled. */
  feedbackTarget(): Target {
    const id = `${String(this.number)} feedback`;
    return { id, shape: id, kind: "transform feedback", framebuffer: null, width: 0, height: 0, images: new Map() };
  }

  allocate(owner: object | null | undefined, storage: Storage): void {
    if (!owner) return;
    this.storage.set(owner, storage);
    this.described = new WeakMap();
    this.rebind();
  }

  attach(binding: number, point: number, owner: object | null, level = 0, layer = 0): void {
    const framebuffer = this.bound(binding);
    if (!framebuffer) return;
    const images = new Map(this.attachments.get(framebuffer));
    if (owner) images.set(point, { owner, level, id: [idOf(owner), level, layer].join(".") });
    else images.delete(point);
    this.attachments.set(framebuffer, images);
    this.described.delete(framebuffer);
    this.rebind();
  }

  /** Browsers answer this without asking the GPU's process. */
  private bound(binding: number): WebGLFramebuffer | null {
    const reads = binding === GL.READ_FRAMEBUFFER && isWebGl2(this.gl);
    const parameter = reads ? GL.READ_FRAMEBUFFER_BINDING : GL.FRAMEBUFFER_BINDING;
    return this.native.getParameter(parameter) as WebGLFramebuffer | null;
  }

  private describe(framebuffer: WebGLFramebuffer | null): Target {
    if (!framebuffer) return this.describeCanvas();
    let target = this.described.get(framebuffer);
    if (target) return target;
    const images = this.attachments.get(framebuffer) ?? new Map<number, Image>();
    const [first] = images.values();
    const { width = 0, height = 0 } = (first && this.storage.get(first.owner)) ?? {};
    const formats = [...images].map(([point, { owner }]) => [point, this.storage.get(owner)?.format].join(":"));
    target = {
      id: [idOf(framebuffer), ...[...images.values()].map((image) => image.id)].join(" "),
      shape: [this.number, ...formats.sort()].join(" "),
      kind: [...images.keys()].some(isColorAttachment) ? "texture" : "depth",
      framebuffer,
      width: Math.max(width >> (first?.level ?? 0), 1),
      height: Math.max(height >> (first?.level ?? 0), 1),
      images,
    };
    this.described.set(framebuffer, target);
    return target;
  }

  private describeCanvas(): Target {
    const { canvas, drawingBufferWidth: width, drawingBufferHeight: height } = this.gl;
    if (this.canvas?.width === width && this.canvas.height === height) return this.canvas;
    const id = `${String(this.number)} canvas`;
    const images = new Map([[GL.COLOR_ATTACHMENT0, { owner: canvas, level: 0, id }]]);
    return (this.canvas = { id, shape: id, kind: "canvas", framebuffer: null, width, height, images });
  }
}
