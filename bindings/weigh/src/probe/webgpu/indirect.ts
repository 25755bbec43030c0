// The counts of an indirect draw are on the GPU. A survey reads them back, and a trial at a lower density draws from
// buffers of its own. Without that, piled-up instances could not be told from one costly layer.

import { unobserved } from "./activity.js";
import type { Command, DrawName } from "./commands.js";
import { copyOf, intercept } from "./hooks.js";
import { type DrawArguments, drawArguments, thinned } from "./thinning.js";

const WORD_BYTES = 4;
/** Those of an indexed draw. */
const ARGUMENT_WORDS = 5;
const ARGUMENT_BYTES = ARGUMENT_WORDS * WORD_BYTES;

interface Surveyed {
  readonly words: number[];
  /** By the kind of draw and the density. */
  readonly thinned: Map<string, Command<DrawName>[] | undefined>;
}

const readable = new WeakSet<GPUBuffer>();

export function isIndirect(name: string): boolean {
  return name === "drawIndirect" || name === "drawIndexedIndirect";
}

export function makeIndirectBuffersReadable(): void {
  intercept(GPUDevice.prototype, "createBuffer", (_, proceed, descriptor) => {
    const usage = (descriptor as Partial<GPUBufferDescriptor> | undefined)?.usage ?? 0;
    if (!(usage & GPUBufferUsage.INDIRECT)) return proceed(descriptor);
    const own = copyOf(descriptor, ["label", "size", "mappedAtCreation"]);
    const buffer = proceed({ ...own, usage: usage | GPUBufferUsage.COPY_SRC });
    readable.add(buffer);
    return Object.defineProperty(buffer, "usage", { value: usage, configurable: true });
  });
}

/** Those of one device. */
export class IndirectDraws {
  readonly #device: GPUDevice;
  readonly #surveyed = new WeakMap<GPUBuffer, Map<number, Surveyed>>();
  #onePrimitive: GPUBuffer | undefined;

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  /** Records a copy of the arguments at these offsets. Call what it returns once the encoder is submitted. */
  copy(encoder: GPUCommandEncoder, buffer: GPUBuffer, offsets: readonly number[]): (() => Promise<void>) | undefined {
    if (!readable.has(buffer)) return undefined;
    const first = offsets.reduce((a, b) => Math.min(a, b));
    const last = offsets.reduce((a, b) => Math.max(a, b));
    const size = Math.min(last + ARGUMENT_BYTES, buffer.size - (buffer.size % WORD_BYTES)) - first;
    const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
    const readback = this.#device.createBuffer({ label: "indirect arguments", size, usage });
    encoder.copyBufferToBuffer(buffer, first, readback, 0, size);
    return async () => {
      await readback.mapAsync(GPUMapMode.READ);
      const words = new Uint32Array(readback.getMappedRange());
      const surveyed = this.#surveyed.get(buffer) ?? new Map<number, Surveyed>();
      this.#surveyed.set(buffer, surveyed);
      for (const offset of offsets) {
        const start = (offset - first) / WORD_BYTES;
        surveyed.set(offset, { words: [...words.subarray(start, start + ARGUMENT_WORDS)], thinned: new Map() });
      }
      readback.destroy();
    };
  }

  /** As the survey saw them. */
  argumentsOf(command: Command): DrawArguments | undefined {
    return this.#surveyedOf(command)?.words;
  }

  /** As thinned(), by the counts that the survey saw. */
  thinned(
    command: Command<DrawName>,
    topology: GPUPrimitiveTopology,
    density: number,
  ): Command<DrawName>[] | undefined {
    const { name } = command;
    const surveyed = this.#surveyedOf(command);
    if (!surveyed) return undefined;
    const key = `${name} ${topology} ${String(density)}`;
    if (!surveyed.thinned.has(key)) {
      const draw = drawArguments(name === "drawIndexedIndirect", surveyed.words);
      const draws = thinned(draw, topology, density, this.#device.features.has("indirect-first-instance"));
      const own = draws && this.#bufferOf(draws);
      surveyed.thinned.set(
        key,
        draws?.map((_, index) => ({ name, parameters: [own, index * ARGUMENT_BYTES] })),
      );
    }
    return surveyed.thinned.get(key);
  }

  /** The parameters of an indirect draw of three vertices. */
  onePrimitive(): unknown[] {
    return [(this.#onePrimitive ??= this.#bufferOf([[3, 1]])), 0];
  }

  #surveyedOf({ parameters }: Command): Surveyed | undefined {
    const [buffer, offset] = parameters as [GPUBuffer, number];
    return this.#surveyed.get(buffer)?.get(offset);
  }

  #bufferOf(draws: readonly DrawArguments[]): GPUBuffer {
    const words = new Uint32Array(draws.length * ARGUMENT_WORDS);
    for (const [index, draw] of draws.entries()) words.set(draw, index * ARGUMENT_WORDS);
    return unobserved(() => {
      const usage = GPUBufferUsage.INDIRECT | GPUBufferUsage.COPY_DST;
      const buffer = this.#device.createBuffer({ label: "thinned draws", size: words.byteLength, usage });
      this.#device.queue.writeBuffer(buffer, 0, words);
      return buffer;
    });
  }
}
